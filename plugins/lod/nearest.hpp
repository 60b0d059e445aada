// Distances from many points to a few thousand triangles, in floats and eight triangles at a time.
#pragma once

#include "vertices.hpp"

namespace lod {

/// A tree of boxes that takes the triangles in the order that they have, so it needs no sorting. It is quick
/// if neighbours in that order are near in space.
struct TriangleBlocks {
    static constexpr size_t width = 8;

    struct alignas(32) Lanes : std::array<float, width> {};
    using Vectors = std::array<Lanes, 3>;

    struct Block {
        Vectors corner;
        std::array<Vectors, 2> edges;  ///< from that corner
        std::array<Lanes, 3> inverses; ///< of the squared lengths of those edges, and of the third
        std::array<Lanes, 3> dual;     ///< the inverse of the edges' Gram matrix, which is symmetric
    };
    struct Node {
        Vectors low, high;
    };

    /// There must be a triangle. Positions must be about 1 long at most, so that their products fit floats.
    TriangleBlocks(std::span<const glm::vec3> positions, std::span<const Triangle> triangles);

    /// Sets the squared distance of each point, and returns the largest or `known`. Any that is below `share`
    /// of the largest so far, or of `known`, may be overstated up to that.
    float measure(std::span<const glm::vec3> points, float known, float share,
                  std::span<float> squares) const;

    std::unique_ptr<Block[]> blocks;
    /// Each lane of row 0 holds a block, and each of a later row a node of the row before. The last has one.
    std::vector<std::vector<Node>> rows;
};

} // namespace lod
