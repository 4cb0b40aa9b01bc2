// Mistake: a # is taken for a blocked cell that may lie on either side.
#include "drawings.h"

int main() { solve(Mistake::hashes_anywhere); }
