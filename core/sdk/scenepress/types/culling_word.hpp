// Makes the culling word that culling_word.glsl decodes. It needs Highway's headers, and uses 128-bit vectors
// of the baseline target.
#pragma once

#include "strip.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <cmath>

namespace sp::glsl {
#include <scenepress/culling_word.glsl>
}

namespace sp::culling {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::Full128<float> df;
using Floats = hn::Vec<decltype(df)>;

/// Triangles as their two edges from the first corner, with room to round their count up to whole vectors.
struct EdgePairs {
    static constexpr size_t capacity = strip::max_triangles + 4;
    uint32_t count = 0;
    alignas(16) float first[3][capacity];
    alignas(16) float second[3][capacity];

    void add(const auto& a, const auto& b, const auto& c) {
        const uint32_t i = count++;
        first[0][i] = b.x - a.x, first[1][i] = b.y - a.y, first[2][i] = b.z - a.z;
        second[0][i] = c.x - a.x, second[1][i] = c.y - a.y, second[2][i] = c.z - a.z;
    }
};

inline uint32_t axis_bits(glm::vec3 axis) {
    axis /= std::abs(axis.x) + std::abs(axis.y) + std::abs(axis.z);
    glm::vec2 p(axis);
    if (axis.z < 0) {
        p = {std::copysign(1 - std::abs(axis.y), axis.x), std::copysign(1 - std::abs(axis.x), axis.y)};
    }
    const glm::uvec2 code(p * 63.0F + 63.5F);
    return code.x | code.y << 7;
}

/// Replaces the first edges by unit normals, which are zero for triangles without area.
inline void make_normals(EdgePairs& t) {
    for (uint32_t i = 0; i < t.count; i += 4) {
        const auto used = hn::FirstN(df, t.count - i);
        const auto load = [&](const float* row) { return hn::IfThenElseZero(used, hn::Load(df, row + i)); };
        Floats normal[3];
        auto square = hn::Zero(df);
        for (int axis = 0; axis < 3; ++axis) {
            const int u = (axis + 1) % 3;
            const int v = (axis + 2) % 3;
            normal[axis] = load(t.first[u]) * load(t.second[v]) - load(t.first[v]) * load(t.second[u]);
            square += normal[axis] * normal[axis];
        }
        const auto scale = hn::IfThenElseZero(square > hn::Zero(df), hn::Set(df, 1) / hn::Sqrt(square));
        for (int axis = 0; axis < 3; ++axis) {
            hn::Store(normal[axis] * scale, df, t.first[axis] + i);
        }
    }
}

/// The middle of the normals' box, which is nearer to the best axis than their mean is.
inline glm::vec3 middle_normal(const EdgePairs& t) {
    glm::vec3 middle;
    for (int axis = 0; axis < 3; ++axis) {
        auto low = hn::Set(df, 1);
        auto high = hn::Set(df, -1);
        for (uint32_t i = 0; i < t.count; i += 4) {
            const auto has_area = hn::Or(hn::Or(hn::Load(df, t.first[0] + i), hn::Load(df, t.first[1] + i)),
                                         hn::Load(df, t.first[2] + i)) != hn::Zero(df);
            const auto value = hn::Load(df, t.first[axis] + i);
            low = hn::IfThenElse(has_area, hn::Min(low, value), low);
            high = hn::IfThenElse(has_area, hn::Max(high, value), high);
        }
        middle[axis] = hn::ReduceMin(df, low) + hn::ReduceMax(df, high);
    }
    return middle;
}

inline float smallest_cosine(const EdgePairs& t, glm::vec3 axis) {
    auto smallest = hn::Set(df, 1);
    for (uint32_t i = 0; i < t.count; i += 4) {
        const auto x = hn::Load(df, t.first[0] + i);
        const auto y = hn::Load(df, t.first[1] + i);
        const auto z = hn::Load(df, t.first[2] + i);
        const auto cosine = x * hn::Set(df, axis.x) + y * hn::Set(df, axis.y) + z * hn::Set(df, axis.z);
        smallest =
            hn::IfThenElse(hn::Or(hn::Or(x, y), z) != hn::Zero(df), hn::Min(smallest, cosine), smallest);
    }
    return hn::ReduceMin(df, smallest);
}

/// The bits for a cone around the triangles' normals. Their edges must be exact.
inline uint32_t cone_bits(EdgePairs& triangles) {
    make_normals(triangles);
    const glm::vec3 middle = middle_normal(triangles);
    if (!(glm::dot(middle, middle) > 1e-3F)) {
        return 0;
    }
    const uint32_t axis = axis_bits(middle);
    const float cosine = smallest_cosine(triangles, glsl::sp_culling_axis(axis));
    if (!(cosine > 0)) {
        return 0;
    }
    constexpr float rounding_margin = 2e-3F;
    const float cutoff = std::sqrt(std::max(1 - cosine * cosine, 0.0F)) + rounding_margin;
    return axis | static_cast<uint32_t>(std::max(1 - cutoff, 0.0F) * 63) << 14;
}

/// The bits for the part of the offsets' range that is in use. The widths are at most 28.
inline uint32_t extent_bits(glm::uvec3 largest_offset, glm::uvec3 widths) {
    const glm::uvec3 unused = 15U - (largest_offset * 16U >> widths);
    return unused.x << 20 | unused.y << 24 | unused.z << 28;
}

} // namespace sp::culling
