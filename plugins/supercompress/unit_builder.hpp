// Joins clusters into a unit, in which equal points and vertices are one.
#pragma once

#include <scenepress/abi_types.h>
#include <scenepress/supercompress/unit.hpp>

#include <span>

namespace sp::supercompress {

/// One attribute's fields for each vertex of a cluster.
struct Rows {
    alignas(16) uint32_t fields[max_cluster_size][4];
};

class UnitBuilder {
public:
    /// The clusters will have at most `vertex_limit` vertices together.
    UnitBuilder(size_t attribute_count, size_t vertex_limit);

    /// False if the model cannot hold the cluster: its vertices must be numbered by first use, and its
    /// triangles must follow from their controls.
    bool add(const sp_cluster& cluster, std::span<const uint8_t> controls, uint32_t form,
             std::span<const Rows> values);

    /// Chooses the grid. False if some point cannot be scaled to it.
    bool finish();

    Unit unit;
    std::vector<uint8_t> levels; ///< of each point

private:
    uint32_t find_point(const float* position);
    uint32_t find_vertex(uint32_t point, std::span<const Rows> values, uint32_t row);

    std::vector<uint32_t> table_;         ///< of points, by their hashes
    std::vector<uint32_t> last_vertices_; ///< of each point
    std::vector<uint32_t> siblings_;
    std::vector<uint32_t> last_clusters_; ///< of each vertex
};

} // namespace sp::supercompress
