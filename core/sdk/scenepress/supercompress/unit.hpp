// A unit is a run of clusters that is coded alone, as one mesh: what all cluster types have in common.
// docs/supercompress.md describes the model.
#pragma once

#include "../sdk/vector.hpp"
#include "vectors.hpp"

#include <array>
#include <cstddef>

namespace sp::supercompress {

/// For a corner, a vertex or a point that does not exist. It is above all that do.
inline constexpr uint32_t none = UINT32_MAX;

inline constexpr uint32_t max_unit_triangles = 1U << 16;
inline constexpr uint32_t max_cluster_size = 256; ///< in vertices, and in triangles

/// Corner k of triangle t has the number 4 t + k, and so has the edge from it to the next corner.
inline uint32_t next(uint32_t corner) {
    static constexpr uint32_t flips[] = {1, 3, 2, 0};
    return corner ^ flips[corner & 3];
}
inline uint32_t previous(uint32_t corner) {
    static constexpr uint32_t flips[] = {2, 1, 3, 0};
    return corner ^ flips[corner & 3];
}

/// How a triangle follows from the one before, as in a DGF strip.
enum Control : uint8_t { restart, edge1, edge2, backtrack };

/// What an attribute's fields mean, as far as predicting them goes.
enum class Meaning : uint8_t {
    numbers,
    signed_numbers,
    normal,  ///< scenepress.octahedral/1
    tangent, ///< scenepress.diamond/1
};

struct Attribute {
    Meaning meaning = Meaning::numbers;
    uint32_t field_count = 0;
    std::array<uint32_t, 4> widths{}; ///< 1 to 32 bits, and 0 past the count

    bool operator==(const Attribute&) const = default;
};

struct Cluster {
    uint32_t triangle_count = 0;
    uint32_t vertex_count = 0;
    uint32_t form = 0; ///< whatever else its type needs to write it again, in nibbles: see `framing.hpp`
};

/// A point is a position, and a vertex is a point with a value for each attribute. Both are numbered by their
/// first use, and are shared between clusters.
struct Unit {
    int exponent = 0; ///< points are in steps of 2 to this power, and most are whole numbers
    Vector<Cluster> clusters;
    Vector<uint8_t> controls;     ///< of each triangle
    Vector<uint32_t> corners;     ///< the vertex of each
    Vector<uint32_t> point_of;    ///< each vertex
    Vector<Floats> points;        ///< with 0 in the last lane
    Vector<Vector<Words>> values; ///< for each attribute, the fields of each vertex

    // The rest follows from the above, and is filled in as that is coded.
    Vector<uint8_t> local_corners;  ///< each corner's vertex, numbered by first use in its cluster
    Vector<uint32_t> members;       ///< the vertices of each cluster in turn
    Vector<uint32_t> corner_points; ///< the point of each corner
    Vector<uint32_t> twins;         ///< for each edge, the one that runs back between its points
    Vector<uint32_t> first_corners; ///< of each vertex
    Vector<uint32_t> siblings;      ///< for each vertex, the one before it at its point
    Vector<uint32_t> originals;     ///< for each corner, the one that it repeats in an earlier triangle

    uint32_t triangle_count() const { return static_cast<uint32_t>(controls.size()); }
    uint32_t vertex_count() const { return static_cast<uint32_t>(point_of.size()); }
    Floats position(uint32_t corner) const { return points[corner_points[corner]]; }
};

} // namespace sp::supercompress
