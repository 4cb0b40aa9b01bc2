// Mistake: the cells inside are connected, but may surround a hole.
#include "regions.h"

int main() { solve(Mistake::holes); }
