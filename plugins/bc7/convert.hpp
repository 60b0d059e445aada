#pragma once

#include "texture.hpp"

#include <scenepress/sdk/call.hpp>

namespace textures {

// Both give nothing if the scene has no texture to convert.

std::optional<sp::Scene> to_dds(const sp::Call& call, const sp::SceneView& scene, const Options& options);
std::optional<sp::Scene> from_dds(const sp::Call& call, const sp::SceneView& scene);

} // namespace textures
