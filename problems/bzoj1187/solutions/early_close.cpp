// Mistake: the tour may close while other paths are still open.
#include "tours.h"

int main() { solve(Mistake::early_close); }
