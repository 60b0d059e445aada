#pragma once

#include "scenepress/image/memory.hpp"

#include <scenepress/sdk/scene.hpp>

namespace stats {

/// Counts each image that a texture shows once, and none that is only a fallback.
scenepress::TextureMemory texture_memory(const sp::SceneView& scene);

} // namespace stats
