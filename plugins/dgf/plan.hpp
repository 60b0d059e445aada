// Chooses the grids of all primitives of a scene together, since their seams must agree.
#pragma once

#include "chunk.hpp"
#include "layers.hpp"

#include <scenepress/sdk/call.hpp>

namespace sp::dgf {

/// A primitive's positions and triangles, whatever their encoding.
struct MeshData {
    explicit MeshData(const PrimitiveView& primitive)
        : positions(primitive.read<glm::vec3>("POSITION")), triangles(primitive.indices().buffer()) {}

    Mesh mesh() const { return {positions, triangles}; }

    View<glm::vec3> positions;
    View<glm::uvec3> triangles;
};

struct Plan {
    struct Entry {
        Box box; ///< empty if there is nothing to encode
        int exponent = 0;
        uint32_t space = 0;
        bool meets_finer = false; ///< whether a finer primitive or layer may share a vertex
        bool meets_coarser = false;
        int finest = 0;            ///< among those
        std::vector<Layer> layers; ///< in the end, only those that need a finer grid
    };

    std::vector<Entry> entries;
    SeamTable seams;

    Rounding rounding(size_t primitive) const;
};

Plan plan_grids(const Call& call, const SceneView& scene);

} // namespace sp::dgf
