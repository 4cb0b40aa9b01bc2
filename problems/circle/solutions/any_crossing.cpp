// Mistake: a cell is inside if any line lies to its left, rather than an odd number.
#include "drawings.h"

int main() { solve(Mistake::any_crossing); }
