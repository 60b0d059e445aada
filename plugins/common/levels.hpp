// Making an ordinary primitive of one with levels of detail.
#pragma once

#include "triangles.hpp"

#include <scenepress/sdk/levels.hpp>

namespace common {

/// Leaves only the triangles of some parts, and their vertices. The parts go. It must have an index list.
inline void keep_parts(sp::Primitive& primitive, std::span<const uint32_t> chosen) {
    sp::set_other_indices(primitive, sp::indices_of_parts(primitive.indices(), primitive.parts(), chosen));
    drop_unused_vertices(primitive);
}

/// Does nothing to a primitive without levels.
inline void keep_finest_level(sp::Primitive& primitive) {
    if (sp::has_levels(primitive)) {
        keep_parts(primitive, sp::hierarchy::cut_at(sp::hierarchy_of(primitive), 0));
    }
}

} // namespace common
