// Keeps meshes free of cracks. A position that several primitives share is rounded on the finest of their
// grids, which meets all of their bounds.
#pragma once

#include "grid.hpp"

#include <scenepress/sdk/buffer.hpp>

namespace sp::dgf {

/// The finest exponent at each position of each space. Two positions with one 56-bit hash would share the
/// finer of their grids, in every primitive alike, which does no harm.
class SeamTable {
public:
    SeamTable() = default;
    explicit SeamTable(size_t max_positions);

    /// Safe from many threads, and the result does not depend on their order.
    void add(uint32_t space, std::span<const glm::vec3> positions, int exponent);

    /// Lowers each of `exponents` to the finest that was added at its position.
    void refine(uint32_t space, std::span<const glm::vec3> positions, std::span<int> exponents) const;

private:
    Array<uint64_t> slots_;
};

} // namespace sp::dgf
