// Code in which most instructions are several inlined calls deep.
#include <algorithm>
#include <map>
#include <regex>
#include <string>
#include <vector>

int main() // NOLINT(bugprone-exception-escape)
{
    const std::regex pattern("([a-z]+)-([0-9]*7)");
    std::map<std::string, std::vector<long>> groups;
    for (long order = 0; order < 200000; order++) {
        std::string key = "customer-" + std::to_string(order * 7919 % 10007);
        if (std::regex_match(key, pattern) || order % 2)
            groups[key].push_back(order * 31 % 1009);
    }
    for (auto &group : groups)
        std::sort(group.second.begin(), group.second.end());
    return groups.empty();
}
