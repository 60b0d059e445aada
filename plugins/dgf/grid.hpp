// The power-of-two grid that a primitive's positions are rounded to.
#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <bit>
#include <cstdint>
#include <limits>
#include <span>

namespace sp::dgf {

struct Box {
    glm::vec3 min{std::numeric_limits<float>::infinity()};
    glm::vec3 max{-std::numeric_limits<float>::infinity()};

    bool empty() const { return min.x > max.x; }
    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
};

struct Mesh {
    std::span<const glm::vec3> positions;
    std::span<const glm::uvec3> triangles;
};

inline bool repeats_a_vertex(glm::uvec3 triangle) {
    return triangle.x == triangle.y || triangle.y == triangle.z || triangle.z == triangle.x;
}

/// The box of the triangles that repeat no vertex.
Box used_box(const Mesh& mesh);

/// A step of 2 to this power keeps every float as it is.
inline constexpr int lossless_exponent = -149;

/// The finest grid on which the box's longest edge spans at most 2^(bits - 1) - 1 steps.
int exponent_for_bits(const Box& box, int bits);

/// The coarsest grid whose half step is at most `max_error`.
int exponent_for_error(double max_error);

struct Grid {
    int exponent = 0;
    /// A grid point, where the box is too far from zero for DGF's 24-bit anchors. Decoding adds it back
    /// exactly.
    glm::vec3 origin{0};
};

/// `finest` is the smallest exponent that a seam may give one of the box's vertices.
Grid place_grid(const Box& box, int exponent, int finest);

/// Exact for exponents from -1022 to 1023.
inline double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

} // namespace sp::dgf
