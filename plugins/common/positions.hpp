// Hashing and grouping positions by their values.
#pragma once

#include "rows.hpp"

#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace common {

/// The same for 0 and -0.
inline uint64_t hash_of(const glm::vec3& position) {
    const auto bits = [](float value) { return uint64_t{std::bit_cast<uint32_t>(value + 0.0F)}; };
    return mix(mix(1, bits(position.x) << 32 | bits(position.y)), bits(position.z));
}

/// A table for RowIndex, whose row i is `position(i)`.
template <class Position>
struct PositionRows {
    Position position;

    void hash(size_t first, std::span<uint64_t> hashes) const {
        for (uint64_t& hash : hashes) {
            hash = hash_of(position(first++));
        }
    }
    bool equal(size_t a, size_t b) const { return position(a) == position(b); }
};

template <class Position>
PositionRows(Position) -> PositionRows<Position>;

} // namespace common
