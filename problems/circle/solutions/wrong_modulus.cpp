// Mistake: the modulus is misread as 123456789.
#include "drawings.h"

int main() { solve(Mistake::wrong_modulus); }
