// Makes the next level of one group.
#pragma once

#include "deviation.hpp"
#include "halve.hpp"

namespace lod {

/// What the steps before have left with a group's triangles.
struct Past {
    float error = 0; ///< the least that the next level may state
    Deviation deviation;
    std::vector<Probe> witnesses;
};

struct Coarser {
    Patch patch;
    std::vector<uint32_t> lengths; ///< of the pieces that its triangles make
    Measured measured;
    float error = 0; ///< covers the distance from the finest level, the attributes, and the past
};

/// Halves a patch, measures the result and divides it. Gives nothing if too few triangles can go.
std::optional<Coarser> coarsen(Patch patch, const Past& past, const TriangleBlocks& finest,
                               const Style& style, size_t piece_size);

} // namespace lod
