// Right.
#include "drawings.h"

int main() { solve(Mistake::none); }
