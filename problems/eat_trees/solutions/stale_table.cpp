// Mistake: the table is not cleared between boards.
#include "covers.h"

int main() { solve(Mistake::stale_memo); }
