// Right.
#include "regions.h"

int main() { solve(Mistake::none); }
