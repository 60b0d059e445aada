#pragma once

#include "scenes.hpp"

#include <meshoptimizer.h>

namespace scenepress::bench {

/// meshoptimizer's meshlets, with their memory set aside ahead of `build`.
class Meshlets {
public:
    Meshlets(size_t most_indices, size_t max_vertices, size_t max_triangles)
        : max_vertices_(max_vertices), max_triangles_(max_triangles),
          meshlets_(meshopt_buildMeshletsBound(most_indices, max_vertices, max_triangles)),
          vertices_(most_indices), triangles_(most_indices) {}

    std::span<const meshopt_Meshlet> build(const Triangles& mesh, float cone_weight) {
        const auto indices = mesh.indices.as<uint32_t>();
        return {meshlets_.data(),
                meshopt_buildMeshlets(meshlets_.data(), vertices_.data(), triangles_.data(), indices.data(),
                                      indices.size(), mesh.positions.as<float>().data(), mesh.vertex_count(),
                                      12, max_vertices_, max_triangles_, cone_weight)};
    }

    meshopt_Bounds bounds(const Triangles& mesh, const meshopt_Meshlet& meshlet) const {
        return meshopt_computeMeshletBounds(&vertices_[meshlet.vertex_offset],
                                            &triangles_[meshlet.triangle_offset], meshlet.triangle_count,
                                            mesh.positions.as<float>().data(), mesh.vertex_count(), 12);
    }

private:
    size_t max_vertices_;
    size_t max_triangles_;
    std::vector<meshopt_Meshlet> meshlets_;
    std::vector<uint32_t> vertices_;
    std::vector<uint8_t> triangles_;
};

} // namespace scenepress::bench
