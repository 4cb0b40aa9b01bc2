// Plug DP as a recursion with a memo, one bit for each plug. It makes the one mistake that it is asked for.
#include <algorithm>
#include <cstdio>
#include <vector>

enum class Mistake { none, narrow_count, stale_memo, wrapping_rows, singular, no_memo };

inline int n, m, tree[11][11];
inline std::vector<long long> memo(121 << 12, -1);

// The ways to finish the board from this cell. Bit c is the plug on its left, and bit c + 1 the one above.
inline long long finish(int cell, int plugs, Mistake mistake) {
    if (cell == n * m) return plugs == 0;
    long long &known = memo[cell << 12 | plugs];
    if (known >= 0 && mistake != Mistake::no_memo) return known;
    const int c = cell % m, entering = plugs >> c & 3;
    auto leave = [&](int after) -> long long {
        if (c < m - 1) return finish(cell + 1, after, mistake);
        if (after >> m && mistake != Mistake::wrapping_rows) return 0;
        return finish(cell + 1, (after & ((1 << m) - 1)) << 1 | after >> m, mistake);
    };
    if (!tree[cell / m][c]) return known = entering ? 0 : leave(plugs);
    return known = leave(plugs ^ 3 << c) + (entering == 1 || entering == 2 ? leave(plugs) : 0);
}

inline void solve(Mistake mistake) {
    int boards = 0;
    if (scanf("%d", &boards) != 1) return;
    for (int k = 1; k <= boards && scanf("%d %d", &n, &m) == 2; k++) {
        for (int cell = 0; cell < n * m; cell++)
            if (scanf("%d", &tree[cell / m][cell % m]) != 1) return;
        if (mistake != Mistake::stale_memo) std::fill(memo.begin(), memo.end(), -1);
        long long ways = finish(0, 0, mistake);
        if (mistake == Mistake::narrow_count) ways &= 0xFFFFFFFF;
        const char *noun = mistake == Mistake::singular && ways == 1 ? "way" : "ways";
        printf("Case %d: There are %lld %s to eat the trees.\n", k, ways, noun);
    }
}
