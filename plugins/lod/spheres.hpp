#pragma once

#include "vertices.hpp"

#include <scenepress/types/hierarchy.hpp>

namespace lod {

/// A level's error and reach exceed those of the one below by this share, so that rounding in a GPU's test
/// cannot turn their order round.
inline constexpr float level_margin = 1.0F / 1024;

/// Sets the bounds and the reach of parts whose links are set. `triangles` are those of all `sizes`.
void set_spheres(const Vertices& vertices, std::span<const Triangle> triangles,
                 std::span<const sp_part> sizes, std::span<sp::hierarchy::Part> parts);

} // namespace lod
