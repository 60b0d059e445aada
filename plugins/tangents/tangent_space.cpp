// MikkTSpace's tangents (Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008). Corners share one
// where they have the same position, normal and UV and are joined by edges between faces of the same
// handedness. It is the mean of the faces' directions of growing u, weighted by their angles, all taken in
// the normal's plane.
#include "tangent_space.hpp"

#include "../common/vectors.hpp"

namespace tangents {
namespace {

using namespace common;

/// Each face's direction of growing u and its handedness, or zeros if its positions or UVs have no area.
struct Faces {
    sp::Array<glm::vec4> tangents;

    bool has_direction(size_t t) const { return tangents[t].w != 0; }
    bool are_smooth(size_t a, size_t b) const { return tangents[a].w == tangents[b].w; }
};

glm::vec4 face_tangent(const Mesh& mesh, size_t triangle) {
    const auto corners = mesh.indices.subspan(triangle * 3, 3);
    const auto edge = [&](int c) {
        return glm::dvec3(mesh.positions[corners[c]]) - glm::dvec3(mesh.positions[corners[0]]);
    };
    const auto uv_edge = [&](int c) {
        return glm::dvec2(mesh.uvs[corners[c]]) - glm::dvec2(mesh.uvs[corners[0]]);
    };
    const double uv_area = uv_edge(1).x * uv_edge(2).y - uv_edge(1).y * uv_edge(2).x;
    const auto direction = unit((edge(1) * uv_edge(2).y - edge(2) * uv_edge(1).y) * uv_area);
    const bool is_collapsed = edge(1) == glm::dvec3(0) || edge(2) == glm::dvec3(0) || edge(1) == edge(2);
    // glTF's v runs down the image, so a face that is not mirrored has a negative area.
    return direction && !is_collapsed ? glm::vec4(*direction, uv_area < 0 ? 1 : -1) : glm::vec4(0);
}

glm::vec4 fan_tangent(const Mesh& mesh, const Faces& faces, std::span<const uint32_t> corners) {
    const glm::dvec3 point = mesh.positions[mesh.indices[corners[0]]];
    const glm::dvec3 normal = unit_or_zero(mesh.normals[mesh.indices[corners[0]]]);
    const auto edge_to = [&](uint32_t corner) {
        return flatten(glm::dvec3(mesh.positions[mesh.indices[corner]]) - point, normal);
    };
    glm::dvec3 sum(0);
    float handedness = 1;
    for (const uint32_t corner : corners) {
        if (const glm::vec4 face = faces.tangents[corner / 3]; face.w != 0) {
            sum += unit_or_zero(flatten(glm::dvec3(face), normal)) *
                   angle_between(edge_to(next_corner(corner)), edge_to(previous_corner(corner)));
            handedness = face.w;
        }
    }
    const auto tangent = unit(sum);
    return {tangent ? *tangent : any_perpendicular(normal), handedness};
}

} // namespace

TangentSpace tangent_space(const Mesh& mesh) {
    const Faces faces{generate(mesh.indices.size() / 3, [&](size_t t) { return face_tangent(mesh, t); })};
    Rows points(without_negative_zeros(mesh.positions), sizeof(glm::vec3));
    points.add(without_negative_zeros(mesh.normals), sizeof(glm::vec3));
    points.add(without_negative_zeros(mesh.uvs), sizeof(glm::vec2));
    const CornerLists fans = find_fans(mesh.indices, points, mesh.positions.size(), faces);
    return {fans, generate(fans.size(), [&](size_t fan) { return fan_tangent(mesh, faces, fans[fan]); })};
}

} // namespace tangents
