// Mistake: the wall may touch itself at a corner.
#include "regions.h"

int main() { solve(Mistake::touching); }
