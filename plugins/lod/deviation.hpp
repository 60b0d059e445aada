// How far a simplified patch is from the finest level, as the Hausdorff distance. The simplifier's own figure
// is a mean over one step, and may be many times too small.
#pragma once

#include "nearest.hpp"
#include "patch.hpp"

namespace lod {

/// What is known of the distance between some triangles and the finest level under them.
struct Deviation {
    /// No point of either is further from the other.
    float distance = 0;
    /// No point of the finest level is further from the triangles, unless a witness stands for it.
    float slack = 0;
};

struct Step {
    std::span<const Triangle> before; ///< over the patch's vertices; not empty
    Deviation deviation;              ///< these two are of `before`
    std::span<const Probe> witnesses;
    std::span<const uint32_t> lengths; ///< of the pieces that the patch's own triangles make; none is 0
    const TriangleBlocks& finest;
};

struct Measured {
    Deviation deviation;
    std::vector<std::vector<Probe>> witnesses; ///< for each piece
    /// The triangles of `before` that are furthest from the new ones, and well beyond `known`.
    std::vector<uint32_t> strays;
};

/// From samples, which are denser where the distance is large, with a margin for what lies between them. A
/// distance under `known` is given as that, and sooner.
Measured measure_deviation(const Patch& patch, const Step& step, float known);

} // namespace lod
