// Mistake: a plug may leave the right edge, and comes back in on the next row.
#include "covers.h"

int main() { solve(Mistake::wrapping_rows); }
