#include "repair.hpp"

#include "../common/triangles.hpp"
#include "../common/vectors.hpp"

#include <glm/vec4.hpp>

namespace octahedral {
namespace {

using namespace common;

/// Sets the normals of the vertices in `lost`, which is sorted and whose normals are zero.
void take_from_faces(const sp::PrimitiveView& primitive, std::span<const uint32_t> lost,
                     std::span<glm::vec3> normals) {
    const auto positions = primitive.read<glm::vec3>("POSITION");
    const auto triangles = triangles_of(primitive);
    const auto is_lost = [&](uint32_t vertex) { return normals[vertex] == glm::vec3(0); };
    const sp::Array<uint32_t> places(normals.size());
    for_each_index(lost.size(), [&](size_t i) { places[lost[i]] = static_cast<uint32_t>(i); });

    std::vector<glm::dvec3> sums(lost.size(), glm::dvec3(0));
    for (const uint32_t t :
         select(triangles.size(), [&](size_t i) { return std::ranges::any_of(triangles[i], is_lost); })) {
        const auto [a, b, c] = triangles[t];
        const glm::dvec3 normal = face_normal(positions[a], positions[b], positions[c]);
        for (const uint32_t vertex : triangles[t]) {
            if (is_lost(vertex)) {
                sums[places[vertex]] += normal;
            }
        }
    }
    for_each_index(lost.size(),
                   [&](size_t i) { normals[lost[i]] = unit(sums[i]).value_or(glm::dvec3(0, 0, 1)); });
}

} // namespace

sp::View<glm::vec3> unit_normals(const sp::Call& call, const sp::PrimitiveView& primitive) {
    auto normals = primitive.read<glm::vec3>("NORMAL");
    const size_t wrong = count_if(normals.size(), [&](size_t v) { return !is_unit(normals[v]); });
    if (wrong == 0) {
        return normals;
    }
    const auto repaired = generate(normals.size(), [&](size_t v) {
        return is_unit(normals[v]) ? normals[v] : glm::vec3(unit(normals[v]).value_or(glm::dvec3(0)));
    });
    const auto lost = select(repaired.size(), [&](size_t v) { return repaired[v] == glm::vec3(0); });
    if (!lost.empty()) {
        take_from_faces(primitive, lost, repaired);
    }
    call.note("normals scaled to unit length", wrong - lost.size());
    call.note("zero or non-finite normals replaced", lost.size());
    return sp::View<glm::vec3>(repaired.buffer());
}

void straighten_tangents(const sp::Call& call, sp::Primitive& primitive, std::span<const glm::vec3> normals) {
    const auto stream = primitive.find("TANGENT");
    if (!stream || !stream->is_plain()) {
        return;
    }
    const auto tangents = primitive.read<glm::vec4>("TANGENT");
    const auto leans_past_30_degrees = [&](size_t v) {
        const glm::vec3 tangent(tangents[v]);
        const float along = glm::dot(tangent, normals[v]);
        return 4 * along * along > glm::dot(tangent, tangent);
    };
    const size_t count = count_if(tangents.size(), leans_past_30_degrees);
    if (count == 0) {
        return;
    }
    const auto straight = generate(tangents.size(), [&](size_t v) {
        if (!leans_past_30_degrees(v)) {
            return tangents[v];
        }
        const glm::dvec3 normal = glm::normalize(glm::dvec3(normals[v]));
        const glm::dvec3 rest = flatten(glm::normalize(glm::dvec3(tangents[v])), normal);
        return glm::vec4(glm::length(rest) > 1e-6 ? glm::normalize(rest) : any_perpendicular(normal),
                         tangents[v].w);
    });
    constexpr double rounding_degrees = 0.001;
    sp::Stream result = sp::plain_stream("TANGENT", {SP_FLOAT, 4, 0, 1}, straight.size(), straight.buffer());
    result.bound = stream->bound + rounding_degrees;
    primitive.set(result);
    call.note("tangents made perpendicular to their normals", count);
}

} // namespace octahedral
