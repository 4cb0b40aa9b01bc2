// Mistake: the count is printed in 32 bits.
#include "covers.h"

int main() { solve(Mistake::narrow_count); }
