// Mistake: it prints "1 way", where the statement wants "1 ways".
#include "covers.h"

int main() { solve(Mistake::singular); }
