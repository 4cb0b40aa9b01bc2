#include <stdio.h>

int main(void) {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return 1;
    printf("%d\n", a > b ? a : b); // ANSI C has no such comment.
    return 0;
}
