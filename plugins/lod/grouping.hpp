// Choosing the pieces that are simplified together.
#pragma once

#include "nearest.hpp"

namespace lod {

/// Some triangles of one level, near each other, that go into a group together.
struct Piece {
    common::Triangles triangles;
    uint32_t origin = none;       ///< the group that they came of, or `none` in the finest level
    std::vector<Probe> witnesses; ///< see deviation.cpp
};

size_t triangle_count(std::span<const Piece> pieces);

struct Grouping {
    /// The numbers of each group's pieces, in order.
    std::vector<std::vector<uint32_t>> groups;
    /// By point: 1 where groups meet.
    sp::Array<uint8_t> is_on_rim;
};

/// Makes groups of about `size` triangles, of pieces that share the most points. The rims that the last
/// groups had to keep have the most, so they come to lie inside and are simplified next.
Grouping group_pieces(const Vertices& vertices, std::span<const Piece> pieces, size_t size);

} // namespace lod
