// Decodes valid geometry into plain vertices and indices, with one pass over its clusters for all of them.
#pragma once

#include "geometry.hpp"

namespace sp::types {

/// Where one attribute goes, as sp_vertex_output describes.
struct VertexTarget {
    const StreamView* stream = nullptr; ///< an attribute, or the clusters for their positions
    sp_format format{};                 ///< of 1 to 4 components, unless it is a copy
    std::byte* data = nullptr;
    size_t stride = 0;

    /// Whether the format is a plain stream's own.
    bool is_copy() const {
        const sp_format& own = stream->layout.format;
        return stream->is_plain() && own.component_type == format.component_type &&
               own.components == format.components && !own.normalized == !format.normalized;
    }
};

struct Targets {
    std::span<const VertexTarget> attributes;
    void* indices = nullptr; ///< null for none
    uint32_t index_size = 4;
    uint32_t base_vertex = 0;
};

/// All vertices and indices, on the pool. Without one, this and the others allocate nothing.
void unpack(const Geometry& geometry, const Targets& targets);

/// A run of clusters, each with vertices of its own. `counts` must be theirs.
void unpack_clusters(const Geometry& geometry, uint64_t first, const Counts& counts, const Targets& targets);

/// A run of an index list, with a vertex for each index.
void unpack_corners(const Geometry& geometry, uint64_t first, uint64_t count, const Targets& targets);

} // namespace sp::types
