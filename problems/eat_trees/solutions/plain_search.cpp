// Mistake: it searches without a memo, which takes far too long on a large board.
#include "covers.h"

int main() { solve(Mistake::no_memo); }
