// Right.
#include "tours.h"

int main() { solve(Mistake::none); }
