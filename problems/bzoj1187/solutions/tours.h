// Plug DP on strings of brackets. It makes the one mistake that it is asked for.
#include <algorithm>
#include <climits>
#include <iostream>
#include <map>
#include <string>

enum class Mistake { none, zero_start, early_close, corner_close, drops_losses };

// Turn round the bracket that matches the one at `at`.
inline void turn_partner(std::string &plugs, int at) {
    const char bracket = plugs[at];
    for (int depth = 1; depth;) {
        at += bracket == '(' ? 1 : -1;
        if (plugs[at] != '.') depth += plugs[at] == bracket ? 1 : -1;
    }
    plugs[at] = bracket;
}

inline void solve(Mistake mistake) {
    int rows, columns, best = mistake == Mistake::zero_start ? 0 : INT_MIN;
    std::cin >> rows >> columns;
    std::map<std::string, int> sums{{std::string(columns + 1, '.'), 0}};
    for (int cells_left = rows * columns, c = 0, value; cells_left-- && std::cin >> value; c = (c + 1) % columns) {
        std::map<std::string, int> next;
        for (const auto &entry : sums) {
            std::string plugs = entry.first;
            const char left = plugs[c], up = plugs[c + 1];
            const int visited = entry.second + value;
            auto keep = [&](char down, char right, int sum) {
                if ((c == columns - 1 && right != '.') || (mistake == Mistake::drops_losses && sum < 0)) return;
                plugs[c] = down, plugs[c + 1] = right;
                int &kept = next.emplace(c == columns - 1 ? '.' + plugs.substr(0, columns) : plugs, sum).first->second;
                kept = std::max(kept, sum);
            };
            if (left == '.' && up == '.') {
                keep('.', '.', entry.second);
                keep('(', ')', visited);
            } else if (left == '.' || up == '.') {
                keep(left, up, visited);
                keep(up, left, visited);
            } else if (left == '(' && up == ')') {
                const bool alone = std::count(plugs.begin(), plugs.end(), '(') == 1;
                if (mistake == Mistake::corner_close && cells_left) continue;
                if (alone || mistake == Mistake::early_close) best = std::max(best, visited);
            } else {
                if (left == up) turn_partner(plugs, left == '(' ? c + 1 : c);
                keep('.', '.', visited);
            }
        }
        sums.swap(next);
    }
    std::cout << best << '\n';
}
