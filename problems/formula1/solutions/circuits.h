// Plug DP that labels the two ends of each path alike. It makes the one mistake that it is asked for.
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

enum class Mistake { none, narrow_count, small_table, early_close, corner_close };

// A state has four bits for each plug. This renumbers its labels in order of appearance.
inline uint64_t relabel(uint64_t state, int from = 0, int to = 0) {
    uint64_t renamed[16] = {}, used = 0, result = 0;
    for (int shift = 0; state >> shift; shift += 4) {
        int label = state >> shift & 15;
        if (label == from) label = to;
        if (label && !renamed[label]) renamed[label] = ++used;
        result |= renamed[label] << shift;
    }
    return result;
}

struct Table {
    std::vector<std::pair<uint64_t, uint64_t>> entries;
    std::vector<uint16_t> slots = std::vector<uint16_t>(1 << 16);

    void add(uint64_t state, uint64_t count, size_t capacity) {
        uint16_t slot = state * 0x9E3779B97F4A7C15 >> 48;
        while (slots[slot] && entries[slots[slot] - 1].first != state) slot++;
        if (slots[slot]) {
            entries[slots[slot] - 1].second += count;
        } else if (entries.size() < capacity) {
            entries.emplace_back(state, count);
            slots[slot] = entries.size();
        }
    }
};

inline void solve(Mistake mistake) {
    int n, m;
    std::cin >> n >> m;
    std::vector<std::string> board(n);
    for (auto &row : board) std::cin >> row;
    auto is_free = [&](int r, int c) { return r < n && c < m && board[r][c] == '.'; };
    int last = n * m - 1;
    while (mistake != Mistake::corner_close && last >= 0 && !is_free(last / m, last % m)) last--;
    const size_t capacity = mistake == Mistake::small_table ? 10000 : 50000;

    uint64_t circuits = 0;
    Table ways;
    ways.add(0, 1, capacity);
    for (int cell = 0; cell < n * m; cell++) {
        const int r = cell / m, c = cell % m;
        const bool down = is_free(r + 1, c), right = is_free(r, c + 1);
        Table next;
        for (const auto &entry : ways.entries) {
            const uint64_t left = entry.first >> 4 * c & 15, up = entry.first >> 4 * (c + 1) & 15;
            const uint64_t rest = entry.first & ~(uint64_t(0xFF) << 4 * c);
            auto leave = [&](uint64_t state) { next.add(state << (c == m - 1 ? 4 : 0), entry.second, capacity); };
            if (!is_free(r, c)) {
                leave(rest);
            } else if (!left && !up) {
                if (down && right) leave(relabel(rest | uint64_t(0xFF) << 4 * c));
            } else if (!left || !up) {
                if (down) leave(rest | (left + up) << 4 * c);
                if (right) leave(rest | (left + up) << 4 * (c + 1));
            } else if (left != up) {
                leave(relabel(rest, up, left));
            } else if (!rest && (cell == last || mistake == Mistake::early_close)) {
                circuits += entry.second;
            }
        }
        ways = std::move(next);
    }
    std::cout << (mistake == Mistake::narrow_count ? uint32_t(circuits) : circuits) << '\n';
}
