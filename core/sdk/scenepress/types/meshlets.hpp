// The layout of scenepress.meshlets/1.
#pragma once

#include "../abi_types.h"

#include <array>
#include <bit>

#define SP_MESHLETS "scenepress.meshlets/1"

namespace sp {

struct Meshlet {
    uint32_t first_reference; ///< in the array of vertex indices
    uint32_t first_triangle;
    uint16_t vertex_count;
    uint16_t triangle_count;
    std::array<int8_t, 3> cone_axis; ///< in 127ths, like the cutoff
    int8_t cone_cutoff;
    std::array<float, 3> center;
    float radius;
};
static_assert(sizeof(Meshlet) == 32);

struct MeshletsParams {
    uint32_t meshlets = 0;
    uint32_t vertices = 0; ///< in the primitive's attributes
    uint32_t triangles = 0;
    uint32_t max_vertices = 0;
    uint32_t max_triangles = 0;
    uint32_t references = 0;     ///< the length of the array of vertex indices
    uint32_t reference_size = 0; ///< 2 or 4 bytes
    std::array<uint32_t, 9> unused{};

    static MeshletsParams of(const sp_params& params) { return std::bit_cast<MeshletsParams>(params); }
    sp_params params() const { return std::bit_cast<sp_params>(*this); }

    // In bytes. The records come first.
    uint64_t references_offset() const { return uint64_t{meshlets} * sizeof(Meshlet); }
    uint64_t triangles_offset() const {
        return references_offset() + padded(uint64_t{references} * reference_size);
    }
    uint64_t size() const { return triangles_offset() + padded(uint64_t{triangles} * 3); }

private:
    static uint64_t padded(uint64_t bytes) { return (bytes + 3) / 4 * 4; }
};

} // namespace sp
