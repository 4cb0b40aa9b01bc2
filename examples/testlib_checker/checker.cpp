// The testlib protocol, spoken without the library: `checker INPUT OUTPUT ANSWER`.
// The status is the verdict, and the reason goes to stderr.
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

enum Status { ACCEPTED = 0, WRONG_ANSWER = 1, WRONG_FORMAT = 2 };

int rule(Status status, const std::string& reason) {
    std::cerr << reason << '\n';
    return status;
}

int main(int, char** argv) {
    std::ifstream input(argv[1]), output(argv[2]);
    int n, m;
    input >> n >> m;
    std::vector<int> place(n + 1);
    for (int at = 1, task; at <= n; at++) {
        if (!(output >> task)) return rule(WRONG_FORMAT, "expected " + std::to_string(n) + " numbers");
        if (task < 1 || task > n || place[task]) return rule(WRONG_ANSWER, "not each task once");
        place[task] = at;
    }
    if (std::string more; output >> more) return rule(WRONG_FORMAT, "more follows the last task");
    for (int before, after; input >> before >> after;)
        if (place[before] > place[after])
            return rule(WRONG_ANSWER, std::to_string(after) + " comes before " + std::to_string(before));
    return rule(ACCEPTED, "ok");
}
