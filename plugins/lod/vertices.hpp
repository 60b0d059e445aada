// The vertices of all levels: the mesh's own, and after them those that simplifying has made.
#pragma once

#include "../common/triangles.hpp"

#include <glm/vec3.hpp>

namespace lod {

using common::Triangle;

inline constexpr uint32_t none = UINT32_MAX;

struct Vertex {
    glm::vec3 position;
    uint32_t source; ///< the vertex of the mesh whose attributes it has
    /// Its **point**: the first vertex at its position. Triangles hang together by points, whatever their
    /// attributes cut apart.
    uint32_t point;
};

struct Attribute {
    enum class Kind : uint8_t {
        normal, ///< its creases may be smoothed, where the error allows
        uv,
        colour,
        other, ///< it adds no error, but its seams stay
    };

    Kind kind;
    sp::View<float> values;
    size_t components;
};

struct Vertices {
    std::span<const glm::vec3> positions; ///< these two are of the mesh's own
    std::span<const uint32_t> points;
    std::vector<Vertex> added;

    size_t size() const { return positions.size() + added.size(); }
    uint32_t point(uint32_t v) const {
        return v < points.size() ? points[v] : added[v - points.size()].point;
    }
    const glm::vec3& position(uint32_t v) const {
        return v < positions.size() ? positions[v] : added[v - positions.size()].position;
    }
    Vertex operator[](uint32_t v) const {
        return v < positions.size() ? Vertex{positions[v], v, points[v]} : added[v - positions.size()];
    }
};

} // namespace lod
