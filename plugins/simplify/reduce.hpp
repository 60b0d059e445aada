#pragma once

#include "../common/triangles.hpp"

#include <glm/vec3.hpp>

namespace simplify {

struct Attribute {
    sp::View<float> values;
    float weight = 0;
};

struct Options {
    double ratio = 1;
    float max_error = 0; ///< as a share of the mesh's size, like the result's
    bool lock_borders = true;
    /// Whether vertices that differ only in their attributes may merge, where the error allows.
    bool merge_seams = false;
};

struct Reduced {
    common::Triangles triangles; ///< of the same vertices
    float error = 0;
};

/// There must be a triangle. Attribute components past the first 32 are not weighed.
Reduced reduce(const common::Triangles& triangles, std::span<const glm::vec3> positions,
               std::span<const Attribute> attributes, const Options& options);

} // namespace simplify
