// Mistake: the loop may close before the last free cell, and so miss the cells after it.
#include "circuits.h"

int main() { solve(Mistake::early_close); }
