// Keeps foliage from thinning out. Simplifying shrinks leaves and removes some, so those that are left grow
// to cover as much as all did. After Cook, Halstead, Planck and Ryu, "Stochastic Simplification of Aggregate
// Detail" (2007).
#pragma once

#include "patch.hpp"

namespace lod {

/// The small islands of a patch that have no locked point, as they are before it is simplified.
class Leaves {
public:
    explicit Leaves(const Patch& patch);

    /// Scales what is left of those that are not much larger than `error`, each about its centre, in new
    /// vertices that stay in `box`.
    void regrow(Patch& patch, float error, const sp::Box& box) const;

private:
    struct Island {
        float area = 0;
        sp::Box box;
        bool is_locked = false;
    };

    std::vector<uint32_t> numbers_; ///< of each point's island
    std::vector<Island> islands_;
};

} // namespace lod
