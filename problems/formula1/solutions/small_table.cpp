// Mistake: the table holds 10,000 states, and the open 12 x 12 board needs 13,943.
#include "circuits.h"

int main() { solve(Mistake::small_table); }
