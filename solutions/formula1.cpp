// judge: formula1
// Plug DP with brackets. A state has two bits for each edge of the frontier.
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

constexpr int OPEN = 1, CLOSE = 2;

int plug(int state, int slot) { return state >> 2 * slot & 3; }
int put(int bracket, int slot) { return bracket << 2 * slot; }

int partner(int state, int slot) {
    const int step = plug(state, slot) == OPEN ? 1 : -1;
    for (int depth = 0;; slot += step) {
        depth += (plug(state, slot) == OPEN) - (plug(state, slot) == CLOSE);
        if (depth == 0) return slot;
    }
}

int main() {
    int n, m, cells_left = 0;
    std::cin >> n >> m;
    std::vector<std::string> board(n + 1, std::string(m, '*'));
    for (int r = 0; r < n; r++) {
        std::cin >> board[r];
        for (char symbol : board[r]) cells_left += symbol == '.';
    }

    unsigned long long circuits = 0;
    std::unordered_map<int, unsigned long long> ways{{0, 1}}, after;
    for (int r = 0; r < n; r++) {
        for (int c = 0; c < m; c++) {
            if (board[r][c] == '*') continue;  // No plug ever points at a blocked cell.
            cells_left--;
            const bool down = board[r + 1][c] == '.', right = board[r][c + 1] == '.';
            for (auto [state, count] : ways) {
                const int left = plug(state, c), up = plug(state, c + 1), rest = state & ~put(15, c);
                if (!left && !up) {  // Start a path.
                    if (down && right) after[rest | put(OPEN, c) | put(CLOSE, c + 1)] += count;
                } else if (!left || !up) {  // Carry a path on.
                    if (down) after[rest | put(left | up, c)] += count;
                    if (right) after[rest | put(left | up, c + 1)] += count;
                } else if (left == up) {  // Join two paths; the nearer of their far ends turns round.
                    after[rest ^ put(3, partner(state, up == OPEN ? c + 1 : c))] += count;
                } else if (left == CLOSE) {  // Join two paths that lie side by side.
                    after[rest] += count;
                } else if (cells_left == 0) {  // Close the loop.
                    circuits += count;
                }
            }
            ways.swap(after);
            after.clear();
        }
        for (auto [state, count] : ways) after[state << 2] = count;
        ways.swap(after);
        after.clear();
    }
    std::cout << circuits << '\n';
}
