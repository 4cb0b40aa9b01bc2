// DP over which of the last cells are inside the wall, and which of those are connected so far.
// It makes the one mistake that it is asked for.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <optional>
#include <unordered_map>
#include <vector>

enum class Mistake { none, zero_start, touching, holes, early_close };

// Four bits for each of the last `columns` cells, newest lowest: 0 outside, else the number of its piece.
// One more bit says whether the cell before those is inside.
using Window = uint64_t;

inline Window renumber(Window window, int merged, int into) {
    Window numbers[16] = {}, result = 0;
    for (int at = 0, pieces = 0; window; at += 4, window >>= 4) {
        const int piece = int(window & 15) == merged ? into : window & 15;
        if (piece) result |= (numbers[piece] ? numbers[piece] : numbers[piece] = ++pieces) << at;
    }
    return result;
}

inline bool holds(Window window, Window piece) {
    for (; window; window >>= 4)
        if ((window & 15) == piece) return true;
    return false;
}

inline std::optional<int> best_wall(int columns, std::vector<int> values, std::vector<int> marks, Mistake mistake) {
    std::optional<int> best;
    // One more row, all outside, finishes every piece.
    values.resize(values.size() + columns, 0);
    marks.resize(values.size(), 1);
    const Window last_row = (Window(1) << 4 * columns) - 1;
    std::unordered_map<Window, int> sums{{0, 0}};
    for (size_t cell = 0; cell < values.size(); cell++) {
        const bool needed_later = std::count(marks.begin() + cell, marks.end(), 2) && mistake != Mistake::early_close;
        std::unordered_map<Window, int> next(2 * sums.size());
        for (const auto &[window, sum] : sums) {
            const int up = window >> 4 * (columns - 1) & 15;
            const int left = cell % columns ? window & 15 : 0, diagonal = cell % columns ? window >> 4 * columns : 0;
            for (const bool inside : {false, true}) {
                if (marks[cell] == (inside ? 1 : 2)) continue;
                const bool touches = !left == inside && !up == inside && !diagonal != inside;
                const bool makes_hole = inside && up && up == left && !diagonal;
                if ((touches && mistake != Mistake::touching) || (makes_hole && mistake != Mistake::holes)) continue;
                const Window row = (window << 4 | (!inside ? 0 : up ? up : left ? left : 15)) & last_row;
                if (up && !holds(row, up)) {  // A piece is finished, so it has to be the only one.
                    if (!row && !needed_later) best = std::max(best.value_or(sum), sum);
                    continue;
                }
                const int merged = inside && up ? left : 0, total = sum + inside * values[cell];
                const Window after = renumber(row, merged, merged ? up : 0) | Window(up > 0) << 4 * columns;
                int &kept = next.emplace(after, total).first->second;
                kept = std::max(kept, total);
            }
        }
        sums.swap(next);
    }
    return best && mistake == Mistake::zero_start ? std::max(*best, 0) : best;
}

inline void solve(Mistake mistake) {
    int rows, columns;
    std::cin >> rows >> columns;
    std::vector<int> values(rows * columns), marks(values), no_marks(values);
    for (int &value : values) std::cin >> value;
    for (int &mark : marks) std::cin >> mark;
    for (const auto &wanted : {no_marks, marks}) {
        const auto best = best_wall(columns, values, wanted, mistake);
        std::cout << (best ? std::to_string(*best) : "Can not establish GFW.") << '\n';
    }
}
