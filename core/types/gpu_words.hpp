// Valid geometry as the shaders of `scenepress shaders` read it. scenepress/types/gpu_data.hpp has the
// layout.
#pragma once

#include "geometry.hpp"

namespace sp::types {

/// Returns the number of words, and writes them unless `words` is null. Throws if the geometry is not of
/// triangles, or would take 16 GiB.
size_t write_gpu_words(const Geometry& geometry, uint32_t* words);

} // namespace sp::types
