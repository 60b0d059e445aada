// Where a frame is seen from.
#pragma once

#include "scenepress/runtime/records.hpp"

namespace scenepress::runtime {

/// Clip space is Vulkan's, with y down, and depth is 1 at the near plane and 0 at the far one.
struct View {
    glm::dmat4 world_to_view{1};
    glm::dmat4 projection{1};
};

/// Whether the view reverses the winding of all that it shows.
bool is_mirrored(const View& view);

/// Unit vectors in the world: the picture's right and up, and towards the viewer.
struct ViewAxes {
    glm::dvec3 right;
    glm::dvec3 up;
    glm::dvec3 back;
};

/// Sets the frame's `to_clip`, `from_clip`, `origin`, `eye`, `parity`, `zoom` and `near_plane`. Both matrices
/// must have inverses.
ViewAxes set_view(SpFrame& frame, const View& view);

} // namespace scenepress::runtime
