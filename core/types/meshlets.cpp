// scenepress.meshlets/1.
#include "faults.hpp"
#include "types.hpp"

#include <scenepress/sdk/glsl.hpp>
#include <scenepress/types/meshlets.hpp>

#include <algorithm>
#include <span>

namespace sp::glsl {
#include <scenepress/meshlets.glsl>
} // namespace sp::glsl

namespace sp::types {
namespace {

sp_status meshlets_layout(const sp_params* params, size_t size, sp_cluster_layout* result) {
    return guard([&] {
        const MeshletsParams p = MeshletsParams::of(*params);
        if (p.reference_size != 2 && p.reference_size != 4) {
            throw Error("vertex indices must have 2 or 4 bytes, not " + std::to_string(p.reference_size));
        }
        if (p.max_vertices > SP_MAX_CLUSTER_VERTICES || p.max_triangles > SP_MAX_CLUSTER_TRIANGLES) {
            throw Error("a meshlet may have at most 256 vertices and 256 triangles");
        }
        if (p.size() != size) {
            throw Error("the meshlets need " + std::to_string(p.size()) + " bytes, not " +
                        std::to_string(size));
        }
        *result = {p.meshlets, p.vertices, p.triangles, p.max_vertices, p.max_triangles};
    });
}

sp_status meshlets_validate(const sp_params* params, sp_bytes bytes, uint32_t index) {
    const MeshletsParams p = MeshletsParams::of(*params);
    const glsl::SpCluster meshlet = glsl::sp_meshlets_cluster(bytes.data, *params, index);
    if (meshlet.vertex_count > p.max_vertices || meshlet.triangle_count > p.max_triangles) {
        return fail("the meshlet is larger than its stream's limits");
    }
    if (uint64_t{meshlet.state.x} + meshlet.vertex_count > p.references ||
        uint64_t{meshlet.state.y} + meshlet.triangle_count > p.triangles) {
        return fail("the meshlet reaches past the end of its arrays");
    }
    const std::span corners(static_cast<const uint8_t*>(bytes.data) + p.triangles_offset() +
                                size_t{meshlet.state.y} * 3,
                            meshlet.triangle_count * 3);
    if (!corners.empty() && std::ranges::max(corners) >= meshlet.vertex_count) {
        return fail("a triangle's corner is past the meshlet's vertices");
    }
    return SP_OK;
}

void meshlets_header(const sp_params* params, sp_bytes bytes, uint32_t index, sp_cluster_header* result) {
    const glsl::SpCluster meshlet = glsl::sp_meshlets_cluster(bytes.data, *params, index);
    *result = {meshlet.vertex_count, meshlet.triangle_count, meshlet.locator};
}

void meshlets_decode(const sp_params* shared_params, sp_bytes bytes, uint32_t index, sp_cluster* result) {
    const sp_params params = *shared_params; // a copy cannot alias the result
    const glsl::SpCluster meshlet = glsl::sp_meshlets_cluster(bytes.data, params, index);
    meshlets_header(&params, bytes, index, &result->header);
    for (uint32_t v = 0; v < meshlet.vertex_count; ++v) {
        result->elements[v] = glsl::sp_meshlets_vertex(meshlet, params, v).element;
    }
    for (auto& axis : result->grid) {
        std::fill_n(axis, meshlet.vertex_count, 0);
    }
    for (uint32_t t = 0; t < meshlet.triangle_count; ++t) {
        const glm::uvec3 corners = glsl::sp_meshlets_triangle(meshlet, params, t);
        for (int c = 0; c < 3; ++c) {
            result->triangles[t][c] = static_cast<uint8_t>(corners[c]);
        }
    }
}

} // namespace

constinit const sp_cluster_type meshlets_type{sizeof(sp_cluster_type), SP_MESHLETS,     nullptr,
                                              "sp_meshlets",           meshlets_layout, meshlets_validate,
                                              meshlets_header,         meshlets_decode};

} // namespace sp::types
