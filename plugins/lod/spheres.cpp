#include "spheres.hpp"

#include "../common/lanes.hpp"

#include <glm/geometric.hpp>
#include <meshoptimizer.h>

#include <bit>

namespace lod {
namespace {

using namespace common::lanes;
using sp::hierarchy::Part;
using sp::hierarchy::Sphere;

glm::dvec3 center_of(const Sphere& sphere) {
    return std::bit_cast<glm::vec3>(sphere.center);
}

/// About the middle of their box.
Sphere around_triangles(const Vertices& vertices, std::span<const Triangle> triangles) {
    const std::span corners(triangles[0].data(), 3 * triangles.size());
    const auto position = [&](uint32_t v) { return to_lanes(vertices.position(v)); };
    Floats low = position(corners[0]);
    Floats high = low;
    for (const uint32_t v : corners) {
        low = hn::Min(low, position(v));
        high = hn::Max(high, position(v));
    }
    const Floats center = (low + high) * hn::Set(df, 0.5F);
    Floats farthest = hn::Zero(df);
    for (const uint32_t v : corners) {
        const Floats offset = position(v) - center;
        const Floats squares = offset * offset;
        farthest = hn::Max(farthest, squares + hn::Broadcast<1>(squares) + hn::Broadcast<2>(squares));
    }
    return {std::bit_cast<std::array<float, 3>>(to_vec3(center)),
            std::sqrt(hn::GetLane(farthest)) * (1 + 0x1p-20F)};
}

Sphere around_spheres(std::span<const Sphere> spheres) {
    const meshopt_Bounds found = meshopt_computeSphereBounds(
        spheres[0].center.data(), spheres.size(), sizeof(Sphere), &spheres[0].radius, sizeof(Sphere));
    Sphere sphere{std::to_array(found.center)};
    double radius = 0;
    for (const Sphere& inner : spheres) {
        radius = std::max(radius, glm::distance(center_of(sphere), center_of(inner)) + inner.radius);
    }
    // Far from the origin, a centre's own rounding under a transform matters more.
    sphere.radius =
        static_cast<float>(radius * (1 + level_margin) + glm::length(center_of(sphere)) * 0x1p-21);
    return sphere;
}

} // namespace

void set_spheres(const Vertices& vertices, std::span<const Triangle> triangles,
                 std::span<const sp_part> sizes, std::span<Part> parts) {
    std::vector<size_t> starts{0};
    for (const sp_part& size : sizes) {
        starts.push_back(starts.back() + size.triangle_count);
    }
    sp::parallel_for(parts.size(), 16, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            parts[i].bounds =
                around_triangles(vertices, triangles.subspan(starts[i], sizes[i].triangle_count));
        }
    });
    // What each group's reach must hold, under the number of its first parent.
    std::vector<std::vector<Sphere>> held(parts.size());
    for (const Part& part : parts) {
        if (!part.is_finest()) {
            held[parts[part.first_child].parent].push_back(part.bounds);
        }
    }
    for (size_t i = 0; i < parts.size(); ++i) {
        Part& part = parts[i];
        const size_t first_parent = part.is_finest() ? i : parts[part.first_child].parent;
        part.reach = part.is_finest()    ? part.bounds
                     : first_parent == i ? around_spheres(held[i])
                                         : parts[first_parent].reach;
        if (!part.is_root()) {
            held[part.parent].push_back(part.reach);
        }
    }
}

} // namespace lod
