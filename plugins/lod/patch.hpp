// A few thousand triangles with their own copy of their vertices, so that work on them stays in the cache.
#pragma once

#include "vertices.hpp"

#include <scenepress/sdk/box.hpp>

namespace lod {

class Patch {
public:
    Patch(const Vertices& vertices, std::span<const std::span<const Triangle>> runs);

    std::vector<Triangle> triangles;
    // By vertex:
    std::vector<glm::vec3> positions;
    std::vector<uint32_t> sources; ///< as in Vertex
    std::vector<uint32_t> points;  ///< the patch's first vertex at the same point
    std::vector<uint8_t> locks;    ///< 1 for each vertex at a point that must stay; all 0 at first

    Triangle points_of(const Triangle& triangle) const { return common::renamed(triangle, points); }
    float area_of(const Triangle& triangle) const;

    /// Each vertex's number in `Vertices`. Those that were added have none yet.
    std::span<const uint32_t> numbers() const { return numbers_; }

    /// Adds a vertex with the attributes of `like`, at the point of `at`.
    uint32_t add_vertex(uint32_t like, uint32_t at);
    /// The same at a new point.
    uint32_t add_point(uint32_t like, const glm::vec3& position);

    /// For each vertex, a label that is equal for those which `joining` connect. It is one of them.
    std::vector<uint32_t> islands(std::span<const Triangle> joining) const;

private:
    std::vector<uint32_t> numbers_;
};

} // namespace lod
