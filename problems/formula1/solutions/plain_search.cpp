// Mistake: it walks every path, which takes far too long on a large board.
#include <cstdio>

char board[14][16];
int start_row, start_column;

long long walk(int r, int c, int cells_left) {
    if (board[r][c] != '.') return 0;
    // The first free cell is a corner of the loop: leave it to the right, and come back from below.
    if (r == start_row + 1 && c == start_column) return cells_left == 1;
    board[r][c] = '*';
    cells_left--;
    long long ways = walk(r - 1, c, cells_left) + walk(r + 1, c, cells_left);
    ways += walk(r, c - 1, cells_left) + walk(r, c + 1, cells_left);
    board[r][c] = '.';
    return ways;
}

int main() {
    int n, m, free_cells = 0;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int r = 1; r <= n; r++) {
        if (scanf("%12s", board[r] + 1) != 1) return 1;
        for (int c = 1; c <= m; c++)
            if (board[r][c] == '.' && free_cells++ == 0) start_row = r, start_column = c;
    }
    board[start_row][start_column] = '*';
    printf("%lld\n", walk(start_row, start_column + 1, free_cells - 1));
}
