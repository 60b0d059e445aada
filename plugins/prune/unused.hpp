#pragma once

#include <scenepress/sdk.hpp>

/// The scene without the objects that no scene or animation leads to. Each kind's count goes to the report.
sp::Scene without_unused(const sp::Call& call, const sp::SceneView& scene);
