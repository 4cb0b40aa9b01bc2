// Mistake: the wall may close before the last cell that must be inside.
#include "regions.h"

int main() { solve(Mistake::early_close); }
