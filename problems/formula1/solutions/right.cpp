// Right.
#include "circuits.h"

int main() { solve(Mistake::none); }
