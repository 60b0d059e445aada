// The corners of triangles. Corner c is corner c % 3 of triangle c / 3.
#pragma once

#include "parallel.hpp"

namespace common {

/// Each value becomes the sum of those up to it.
inline void accumulate_in_place(std::span<uint32_t> values) {
    std::vector<uint32_t> sums = map_ranges(values.size(), [&](size_t begin, size_t end) {
        return std::reduce(values.data() + begin, values.data() + end);
    });
    std::exclusive_scan(sums.begin(), sums.end(), sums.begin(), 0U);
    sp::parallel_for(values.size(), grain, [&](size_t begin, size_t end) {
        std::inclusive_scan(&values[begin], values.data() + end, &values[begin], std::plus(),
                            sums[begin / grain]);
    });
}

inline uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

inline uint32_t previous_corner(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

/// Lists of corners, one after another.
struct CornerLists {
    sp::Array<uint32_t> starts; ///< with one more for the end
    sp::Array<uint32_t> corners;

    size_t size() const { return starts.size() - 1; }
    std::span<uint32_t> operator[](size_t i) const {
        return corners.subspan(starts[i], starts[i + 1] - starts[i]);
    }
};

/// The corners at each point, in any order.
inline CornerLists corners_by_point(std::span<const uint32_t> corner_points, size_t point_count) {
    const CornerLists lists{filled(point_count + 1, uint32_t{0}), sp::Array<uint32_t>(corner_points.size())};
    const auto start = [&](size_t corner) { return std::atomic_ref(lists.starts[corner_points[corner]]); };
    for_each_index(corner_points.size(), [&](size_t c) { start(c).fetch_add(1, std::memory_order_relaxed); });
    accumulate_in_place(lists.starts);
    for_each_index(corner_points.size(), [&](size_t c) {
        lists.corners[start(c).fetch_sub(1, std::memory_order_relaxed) - 1] = static_cast<uint32_t>(c);
    });
    return lists;
}

} // namespace common
