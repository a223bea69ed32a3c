// All of these templates are inlined at -O2. The time goes to the search on line 12.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

template <typename T> static std::vector<T> distinct(const std::vector<T> &all)
{
    std::vector<T> seen;
    for (const T &one : all) {
        // A set would do better.
        bool is_new = std::find(seen.begin(), seen.end(), one) == seen.end();
        if (is_new)
            seen.push_back(one);
    }
    return seen;
}

int main()
{
    std::vector<long> orders(6000);
    std::iota(orders.begin(), orders.end(), 1);
    std::transform(orders.begin(), orders.end(), orders.begin(),
                   [](long order) { return order * 7 % 4001; });
    std::vector<long> customers = distinct(orders);
    std::sort(customers.begin(), customers.end());
    std::printf("%zu\n", customers.size());
}
