#pragma once

#include "grid.hpp"

#include <scenepress/sdk/buffer.hpp>

namespace sp::dgf {

/// The triangles' numbers, in the order of their centers along a Hilbert curve through `box`.
Array<uint32_t> spatial_order(const Mesh& mesh, const Box& box);

} // namespace sp::dgf
