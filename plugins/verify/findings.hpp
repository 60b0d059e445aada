// The comparisons of a scene's primitives, summed up.
#pragma once

#include "compare.hpp"

#include <scenepress/sdk/call.hpp>

namespace verify {

/// Hands the findings to the host, then throws if they are past the bounds.
void report(const sp::Call& call, const sp::SceneView& scene, std::span<const Comparison> comparisons);

} // namespace verify
