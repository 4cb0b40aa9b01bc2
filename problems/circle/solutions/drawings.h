// Plug DP over an array, one bit for each plug. It makes the one mistake that it is asked for.
#include <bitset>
#include <cstdint>
#include <iostream>
#include <vector>

enum class Mistake { none, late_modulus, wrong_modulus, any_crossing, hashes_anywhere };

// `crossings` are the plugs that hang from the cells to the left of the mark.
inline bool obeys(char mark, unsigned crossings, Mistake mistake) {
    if (mark == '#' && mistake == Mistake::hashes_anywhere) return true;
    const bool inside = mistake == Mistake::any_crossing ? crossings != 0 : std::bitset<12>(crossings).count() % 2;
    return inside == (mark == '*');
}

inline void solve(Mistake mistake) {
    const uint64_t modulus = mistake == Mistake::wrong_modulus ? 123456789 : 123456791;
    unsigned rows, columns;
    std::cin >> rows >> columns;
    std::vector<uint64_t> ways(2 << columns);
    ways[0] = 1;
    for (unsigned cell = 0; cell < rows * columns; cell++) {
        const unsigned c = cell % columns;
        char symbol;
        std::cin >> symbol;
        std::vector<uint64_t> next(ways.size());
        for (unsigned after = 0; after < ways.size(); after++) {
            const unsigned leaving = after >> c & 3;
            uint64_t count = 0;
            if (symbol == '.')
                count = ways[after ^ 3 << c] + (leaving == 1 || leaving == 2 ? ways[after] : 0);
            else if (!leaving && obeys(symbol, after & ((1 << c) - 1), mistake))
                count = ways[after];
            const unsigned state = c == columns - 1 ? after << 1 : after;
            if (state < next.size()) next[state] = mistake == Mistake::late_modulus ? count : count % modulus;
        }
        ways.swap(next);
    }
    std::cout << ways[0] % modulus << '\n';
}
