// Right.
#include "covers.h"

int main() { solve(Mistake::none); }
