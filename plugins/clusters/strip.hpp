// Orders a patch of triangles as a generalised strip. The format is that of Barczak, Benthin and McAllister,
// "DGF: A Dense, Hardware-Friendly Geometry Format for Lossily Compressing Meshlets with Arbitrary
// Topologies" (HPG 2024).
#pragma once

#include <scenepress/types/strip.hpp>

#include <array>

namespace sp::clusters {

/// Triangles over a cluster's own vertices, and how they join.
struct Patch {
    static constexpr uint8_t open = strip::max_triangles;

    uint32_t triangle_count = 0;
    /// The island of each triangle, in rising order. Islands are stripped in turn, which keeps their vertices
    /// together.
    std::array<uint8_t, open + 1> islands;
    std::array<std::array<uint8_t, 4>, open + 1> corners;
    /// The triangle across the edge from each corner to the next: `open`, or a number past the count, if
    /// none.
    std::array<std::array<uint8_t, 4>, open + 1> neighbors;
    /// Which of that triangle's edges it is.
    std::array<std::array<uint8_t, 4>, open + 1> entries;
};

/// A strip, with the patch's number for each of its vertices.
struct PatchStrip : strip::Strip {
    std::array<uint8_t, strip::max_vertices + 1> vertices;
};

/// Each `variant` starts from another triangle.
void make_strip(const Patch& patch, uint32_t variant, PatchStrip& strip);

} // namespace sp::clusters
