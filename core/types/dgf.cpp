#include "faults.hpp"
#include "types.hpp"

#include <scenepress/types/dgf_reader.hpp>

#include <cmath>

namespace sp::types {

namespace {

using namespace dgf::reading;

void validate_float_block(const SpCluster& cluster, const sp_params& params) {
    require(cluster.vertex_count <= sp_dgf_float_max_vertices &&
                cluster.triangle_count <= sp_dgf_float_max_triangles,
            "too many vertices or triangles for a float block");
    for (uint32_t t = 0; t < cluster.triangle_count; ++t) {
        require(all(lessThan(sp_dgf_triangle(cluster, params, t), uvec3(cluster.vertex_count))),
                "a corner is past the block's vertices");
    }
    for (uint32_t v = 0; v < cluster.vertex_count; ++v) {
        const vec3 position = sp_dgf_float_position(cluster.data, v);
        require(!any(isnan(position)) && !any(isinf(position)), "a position is not finite");
    }
}

void validate_dgf_block(const SpCluster& cluster) {
    const SpData block = cluster.data;
    const int exponent = static_cast<int>(sp_word(block, 1) & 255) - dgf::exponent_bias;
    require(exponent >= dgf::min_exponent && exponent <= dgf::max_exponent,
            "the exponent is not from 1 to 232");
    require((sp_word(block, 3) & 128) == 0 || (sp_word(block, 0) >> 22 & 31) <= 25,
            "the geometry id prefix is too long");
    require(cluster.state.x - sp_dgf_vertices_bit(block) <= dgf::max_front_bits,
            "the vertices take over 96 bytes");

    const char* fault = strip::fault_of(sp_dgf_strip(cluster), cluster.vertex_count, dgf::max_reuse_bits);
    require(fault == nullptr, fault);
}

sp_status dgf_layout(const sp_params* params, size_t size, sp_cluster_layout* result) {
    return guard([&] {
        const uint32_t* p = params->words;
        require(size >= dgf::stream_size(p[sp_dgf_blocks]), "the stream is too short for its blocks");
        require(p[sp_dgf_float_blocks] <= p[sp_dgf_blocks] && p[sp_dgf_max_vertices] <= dgf::max_vertices &&
                    p[sp_dgf_max_triangles] <= dgf::max_triangles &&
                    std::all_of(p + sp_dgf_origin, p + sp_dgf_max + 3,
                                [](uint32_t bits) { return std::isfinite(std::bit_cast<float>(bits)); }),
                "its parameters are out of range");
        *result = {p[sp_dgf_blocks],       p[sp_dgf_vertices],      p[sp_dgf_triangles],
                   p[sp_dgf_max_vertices], p[sp_dgf_max_triangles], 1};
        std::memcpy(result->min, p + sp_dgf_min, sizeof(result->min));
        std::memcpy(result->max, p + sp_dgf_max, sizeof(result->max));
    });
}

template <bool is_mixed>
sp_status dgf_validate(const sp_params* params, sp_bytes bytes, uint32_t index) {
    return guard([&] {
        const SpCluster cluster = sp_dgf_cluster(bytes.data, *params, index);
        const bool is_float =
            is_mixed ? params->words[sp_dgf_float_blocks] > 0 && sp_dgf_is_float_block(cluster.data)
                     : index >= params->words[sp_dgf_blocks] - params->words[sp_dgf_float_blocks];
        require((sp_word(cluster.data, 0) & 255) == (is_float ? sp_dgf_float_magic : sp_dgf_magic),
                "the block's magic number is wrong");
        is_float ? validate_float_block(cluster, *params) : validate_dgf_block(cluster);
    });
}

void dgf_header(const sp_params* params, sp_bytes bytes, uint32_t index, sp_cluster_header* result) {
    const SpCluster cluster = sp_dgf_cluster(bytes.data, *params, index);
    *result = {cluster.vertex_count, cluster.triangle_count, cluster.locator};
}

void dgf_decode(const sp_params* params, sp_bytes bytes, uint32_t index, sp_cluster* result) {
    dgf::decode_block(*params, bytes.data, index, *result);
}

uint32_t dgf_features(const sp_params* params, sp_bytes bytes) {
    uint32_t used = params->words[sp_dgf_float_blocks] > 0 ? sp_dgf_with_float_blocks : 0;
    for (uint32_t i = 0; i < params->words[sp_dgf_blocks]; ++i) {
        const SpData block = sp_advance(bytes.data, i, sp_dgf_block_bytes);
        used |= !sp_dgf_is_float_block(block) && sp_dgf_has_palettes(block) ? sp_dgf_with_palettes : 0;
    }
    return used;
}

} // namespace

constinit const sp_cluster_type dgf_type{
    sizeof(sp_cluster_type), dgf::type_id, nullptr,    "sp_dgf",    dgf_layout,
    dgf_validate<false>,     dgf_header,   dgf_decode, dgf_features};
constinit const sp_cluster_type mixed_dgf_type{
    sizeof(sp_cluster_type), dgf::mixed_type_id, nullptr,    "sp_dgf",    dgf_layout,
    dgf_validate<true>,      dgf_header,         dgf_decode, dgf_features};

} // namespace sp::types
