// Ordinary levels of detail in one file, as the glTF extension MSFT_lod has them. They share its materials.
#pragma once

#include "cuts.hpp"

#include <scenepress/sdk/call.hpp>

namespace cut {

struct Ladder {
    size_t steps = 0; ///< the most coarser meshes for each mesh
    double ratio = 0; ///< of the triangles of each to those of the one before
};

/// Gives each node whose mesh has levels a list of coarser nodes. `scene` has the cuts of `sources` at
/// `world_error`.
sp::Scene with_msft_lod(const sp::Call& call, const sp::SceneView& scene, std::span<const Source> sources,
                        double world_error, const Ladder& ladder);

} // namespace cut
