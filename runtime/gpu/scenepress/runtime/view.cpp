#include "scenepress/runtime/view.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace scenepress::runtime {

bool is_mirrored(const View& view) {
    return glm::determinant(view.projection) * glm::determinant(view.world_to_view) > 0;
}

ViewAxes set_view(SpFrame& frame, const View& view) {
    const glm::vec3 origin = glm::inverse(view.world_to_view)[3];
    const glm::dmat4 to_clip = view.projection * glm::translate(view.world_to_view, glm::dvec3(origin));
    const glm::dmat4 from_clip = glm::inverse(to_clip);
    // Directions come from clip space, as an engine's view space may have any axes.
    const glm::dvec3 depth_slope(to_clip[0].w, to_clip[1].w, to_clip[2].w);
    const bool orthographic = depth_slope == glm::dvec3(0);
    const ViewAxes axes{glm::normalize(glm::dvec3(from_clip[0])), -glm::normalize(glm::dvec3(from_clip[1])),
                        glm::normalize(orthographic ? glm::dvec3(from_clip[2]) : -depth_slope)};
    frame.to_clip = to_clip;
    frame.from_clip = from_clip;
    frame.origin = {origin, 0};
    frame.eye = orthographic ? glm::dvec4(axes.back, 0) : from_clip[2] / from_clip[2].w;
    frame.parity = is_mirrored(view) ? -1 : 1;
    // The part of clip y that does not come from w, as it would in a lopsided frustum.
    const double height_slope = glm::dot(glm::dvec3(to_clip[0].y, to_clip[1].y, to_clip[2].y), axes.up);
    frame.zoom = static_cast<float>(std::abs(height_slope) / 2 /
                                    (orthographic ? std::abs(to_clip[3].w) : glm::length(depth_slope)));
    const glm::dvec4 on_near_plane = from_clip * glm::dvec4(0, 0, 1, 1);
    frame.near_plane = static_cast<float>(
        std::abs(glm::dot(glm::dvec3(on_near_plane) / on_near_plane.w - glm::dvec3(frame.eye), axes.back)));
    return axes;
}

} // namespace scenepress::runtime
