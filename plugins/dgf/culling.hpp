// The culling word of a block. dgf.glsl decodes it.
#pragma once

#include "chunk.hpp"

namespace sp::dgf {

/// Triangles as their two edges from the first corner, with room to round their count up to whole vectors.
struct EdgePairs {
    static constexpr size_t capacity = 64 + 8;
    uint32_t count = 0;
    alignas(32) float first[3][capacity];
    alignas(32) float second[3][capacity];

    void add(const Point& a, const Point& b, const Point& c) {
        first[0][count] = b.x - a.x, first[1][count] = b.y - a.y, first[2][count] = b.z - a.z;
        second[0][count] = c.x - a.x, second[1][count] = c.y - a.y, second[2][count] = c.z - a.z;
        ++count;
    }
};

/// The bits for a cone around the triangles' normals. Their edges must be exact.
uint32_t cone_bits(EdgePairs& triangles);

/// The bits for the part of the offsets' range that is in use.
uint32_t extent_bits(glm::uvec3 largest_offset, glm::uvec3 widths);

} // namespace sp::dgf
