#pragma once

#include <scenepress/sdk/primitive.hpp>

#include <map>

namespace stats {

struct Spread {
    uint64_t count = 0;
    uint64_t sum = 0;
    uint64_t min = 0;
    uint64_t max = 0;

    static Spread of(uint64_t value) { return {1, value, value, value}; }
    Spread& operator+=(const Spread& other);
    double mean() const { return count ? static_cast<double>(sum) / static_cast<double>(count) : 0; }
};

/// The coarsest cut with no part above some level.
struct Level {
    uint64_t triangles = 0;
    uint64_t parts = 0; ///< that are of this level
    double error = 0;   ///< the largest, in its mesh's units
};

struct Counts {
    Spread primitive_triangles; ///< of their finest levels
    Spread primitive_vertices;  ///< as stored, so a vertex that two DGF blocks share counts twice
    uint64_t unique_vertices = 0;
    Spread meshlet_triangles;
    Spread meshlet_vertices;
    Spread part_triangles; ///< in the primitives that are divided
    /// From the finest on. The last stands for all coarser ones too, so a flat primitive has one.
    std::vector<Level> levels{{}};
    std::map<std::pair<std::string, sp_domain>, uint64_t> side_elements; ///< by the stream's name and domain
    uint64_t uncompressed_bytes = 0; ///< as plain unique vertices, 16- or 32-bit indices and side streams

    Counts& operator+=(const Counts& other);
};

Counts count(const sp::PrimitiveView& primitive);

} // namespace stats
