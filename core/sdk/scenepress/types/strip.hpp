// What writers and readers of strips share. docs/format.md lays one out.
#pragma once

#include "../sdk/glsl.hpp"

#include <array>

namespace sp::glsl {
#include <scenepress/strip.glsl>
}

namespace sp::strip {

inline constexpr uint32_t max_vertices = 64;
inline constexpr uint32_t max_triangles = 128;

enum Control : uint8_t { restart, edge1, edge2, backtrack };

/// With room for whole vectors to be written and read at its end.
using Indices = std::array<uint8_t, 3 * max_triangles + 16>;

struct Strip {
    uint32_t triangle_count = 0;
    uint32_t length = 0; ///< three indices for each restart, and one for each other triangle
    uint32_t vertex_count = 0;
    uint32_t reuse_width = 0; ///< 3 to 6, and enough for each index that comes again
    std::array<uint8_t, max_triangles> controls;
    Indices indices; ///< vertices numbered by first use, starting with 0, 1 and 2

    uint32_t restarts() const { return (length - triangle_count) / 2; }
    uint32_t reuse_bits() const { return (length - vertex_count) * reuse_width; }
    /// Of the controls and the flags.
    uint32_t back_bits() const { return 2 * (triangle_count - 1) + length - 3; }
};

} // namespace sp::strip
