// Mistake: the loop closes in the bottom right corner, even when that cell is blocked.
#include "circuits.h"

int main() { solve(Mistake::corner_close); }
