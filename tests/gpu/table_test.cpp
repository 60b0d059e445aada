#include "scenepress/runtime/table.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace scenepress::runtime {
namespace {

TEST(RunAllocator, TakesTheFirstPlaceThatFits) {
    std::mt19937 random(1);
    RunAllocator allocator;
    std::vector<runtime::Run> runs;
    std::string used(4000, '.');
    for (int step = 0; step < 3000; ++step) {
        if (runs.size() > random() % 40) {
            std::swap(runs[random() % runs.size()], runs.back());
            allocator.give_back(runs.back());
            used.replace(runs.back().first, runs.back().count, runs.back().count, '.');
            runs.pop_back();
        } else {
            const size_t count = random() % 20;
            runs.push_back(allocator.take(count));
            ASSERT_EQ(runs.back().first, used.find(std::string(count, '.')));
            ASSERT_EQ(runs.back().count, count);
            used.replace(runs.back().first, count, count, 'x');
        }
        ASSERT_EQ(allocator.end(), used.rfind('x') + 1);
    }
}

} // namespace
} // namespace scenepress::runtime
