// Cutting a large mesh into compact parts that threads can take one each.
#pragma once

#include "box.hpp"
#include "triangles.hpp"

namespace common {

/// Halves the triangles at about the median of their longest axis until no part has more than `max_size`.
/// Each part keeps their order.
inline std::vector<Triangles> split(const Triangles& triangles, std::span<const glm::vec3> positions,
                                    size_t max_size) {
    if (triangles.size() <= max_size) {
        return {triangles};
    }
    const auto corner = [&](size_t t) { return positions[triangles[t][0]]; };
    const auto center = [&](size_t t) {
        return corner(t) / 3.0f + positions[triangles[t][1]] / 3.0f + positions[triangles[t][2]] / 3.0f;
    };
    constexpr size_t samples = 1024;
    const auto sample = [&](size_t i) { return i * triangles.size() / samples; };
    const int axis = box_of(samples, [&](size_t i) { return center(sample(i)); }).longest_axis();

    // The triangle's number breaks ties, so neither half can be empty.
    const auto key = [&](size_t t) { return std::pair(center(t)[axis], t); };
    const auto keys = generate(samples, sample);
    std::ranges::nth_element(keys, keys.begin() + samples / 2, {}, key);
    const auto is_high = generate(
        triangles.size(), [&, median = key(keys[samples / 2])](size_t t) { return key(t) >= median; });

    std::array<std::vector<Triangles>, 2> parts;
    sp::parallel_each(2, [&](size_t half) {
        const auto take = [&](std::span<const uint32_t> chosen) {
            return Triangles(
                generate(chosen.size(), [&](size_t i) { return triangles[chosen[i]]; }).buffer());
        };
        const auto part = take(select(triangles.size(), [&](size_t t) { return is_high[t] == (half == 1); }));
        parts[half] = split(part, positions, max_size);
    });
    parts[0].insert(parts[0].end(), parts[1].begin(), parts[1].end());
    return parts[0];
}

} // namespace common
