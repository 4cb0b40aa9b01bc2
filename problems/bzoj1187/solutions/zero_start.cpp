// Mistake: the best sum starts at 0, so a negative answer is lost.
#include "tours.h"

int main() { solve(Mistake::zero_start); }
