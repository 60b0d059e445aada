#pragma once

#include <scenepress/sdk/call.hpp>

namespace precision {

/// See sp_precision.seam_points. Gives a buffer for each primitive.
std::vector<sp::Buffer> seam_points(const sp::Call& call, const sp::SceneView& scene);

} // namespace precision
