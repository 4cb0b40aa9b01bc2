// Mistake: the tour closes only in the bottom right corner.
#include "tours.h"

int main() { solve(Mistake::corner_close); }
