// Mistake: it counts from 1, where a vector counts from 0. The problem is examples/groups.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int &number : a) std::cin >> number;
    int best = -9, ending_here = 0;
    for (int i = 1; i <= n; i++) {
        ending_here = std::max(ending_here, 0) + a[i];
        best = std::max(best, ending_here);
    }
    std::cout << best << '\n';
}
