// Mistake: the count is kept in 32 bits.
#include "circuits.h"

int main() { solve(Mistake::narrow_count); }
