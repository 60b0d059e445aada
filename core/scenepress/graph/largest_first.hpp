#pragma once

#include "scenepress/scene/parallel.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace scenepress {

/// Calls `body` with each index of `sizes`. The largest start first, so that small ones fill the end.
inline void parallel_largest_first(std::span<const uint64_t> sizes, const std::function<void(size_t)>& body) {
    std::vector<size_t> order(sizes.size());
    std::iota(order.begin(), order.end(), size_t{0});
    std::ranges::stable_sort(order, std::greater(), [&](size_t index) { return sizes[index]; });
    parallel_each(order.size(), [&](size_t rank) { body(order[rank]); });
}

} // namespace scenepress
