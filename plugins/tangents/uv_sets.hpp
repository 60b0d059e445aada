#pragma once

#include <scenepress/sdk/scene.hpp>

namespace tangents {

/// For each primitive, the UV set of its material's normal map, or 0 without one.
std::vector<int64_t> normal_map_sets(const sp::SceneView& scene);

} // namespace tangents
