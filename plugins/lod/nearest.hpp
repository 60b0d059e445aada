// Distances from many points to a mesh, in floats and eight triangles at a time.
#pragma once

#include "vertices.hpp"

namespace lod {

/// A point that stands for all within `slack` of it.
struct Probe {
    glm::vec3 point;
    float slack;
};

struct Nearest {
    float distance; ///< with the probe's slack
    uint32_t block; ///< holds a triangle that is so near
};

/// A tree of boxes that takes the triangles in the order that they have, so it needs no sorting. It is quick
/// if neighbours in that order are near in space.
struct TriangleBlocks {
    static constexpr size_t width = 8;

    struct alignas(32) Lanes : std::array<float, width> {};
    using Vectors = std::array<Lanes, 3>;

    struct Block {
        Vectors corner;
        std::array<Vectors, 2> edges; ///< from that corner
        Vectors inverses;             ///< of the squared lengths of those edges, and of the third
        Vectors dual;                 ///< the inverse of the edges' Gram matrix, which is symmetric
    };
    struct Node {
        Vectors low, high;
    };

    /// Blocks take 60 bytes a triangle, so those of a large mesh are better made each time they are needed.
    enum class Blocks : uint8_t { kept, made_on_demand };

    /// There must be a triangle, and both spans must outlive it. `size` is roughly the mesh's.
    TriangleBlocks(std::span<const glm::vec3> positions, std::span<const Triangle> triangles, float size,
                   Blocks mode);

    /// Sets `found` for each probe, and returns the largest distance or `known`. The search settles for any
    /// triangle within `share` of the way from the probe's slack to the largest so far, or to `known`.
    float measure(std::span<const Probe> probes, float known, float share, std::span<Nearest> found) const;

    std::span<const glm::vec3> positions;
    std::span<const Triangle> triangles;
    float scale;                     ///< a power of two, by which fourth powers of lengths fit floats
    std::unique_ptr<Block[]> blocks; ///< these and the nodes are scaled
    /// Each lane of row 0 holds a block, and each of a later row a node of the row before. The last has one.
    std::vector<std::vector<Node>> rows;
};

} // namespace lod
