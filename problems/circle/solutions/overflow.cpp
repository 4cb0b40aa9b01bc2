// Mistake: the modulus is taken only at the end, after the count has passed 64 bits.
#include "drawings.h"

int main() { solve(Mistake::late_modulus); }
