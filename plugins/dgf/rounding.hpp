#pragma once

#include "../clusters/chunk.hpp"

namespace sp::dgf {

using namespace clusters;

/// Zero on each axis where that will do. `box` holds the mesh, and `finer` are its positions on finer grids.
glm::vec3 choose_origin(const Box& box, int exponent, std::span<const common::FinerPoint> finer);

} // namespace sp::dgf
