// Mistake: a state whose sum is negative is taken for one that was never reached.
#include "tours.h"

int main() { solve(Mistake::drops_losses); }
