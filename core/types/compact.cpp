#include "faults.hpp"
#include "types.hpp"

#include <scenepress/types/compact_reader.hpp>

#include <cmath>

namespace sp::types {

namespace {

using namespace glsl;

sp_status compact_layout(const sp_params* params, size_t size, sp_cluster_layout* result) {
    return guard([&] {
        const uint32_t* p = params->words;
        const size_t clusters = p[sp_compact_clusters];
        require(size / 4 >= compact::stream_words(clusters, clusters * (sp_compact_header_bits / 32)),
                "the stream is too short for its clusters");
        require(size / 4 <= compact::max_stream_words, "the stream is over 4 GiB");
        require(p[sp_compact_max_vertices] <= strip::max_vertices &&
                    p[sp_compact_max_triangles] <= strip::max_triangles &&
                    std::all_of(p + sp_compact_min, p + sp_compact_max + 3,
                                [](uint32_t bits) { return std::isfinite(std::bit_cast<float>(bits)); }),
                "its parameters are out of range");
        *result = {p[sp_compact_clusters],     p[sp_compact_vertices],      p[sp_compact_triangles],
                   p[sp_compact_max_vertices], p[sp_compact_max_triangles], 1};
        std::memcpy(result->min, p + sp_compact_min, sizeof(result->min));
        std::memcpy(result->max, p + sp_compact_max, sizeof(result->max));
    });
}

bool is_finite(vec3 position) {
    return std::isfinite(position.x) && std::isfinite(position.y) && std::isfinite(position.z);
}

void validate_positions(const SpCluster& cluster) {
    const uint32_t exponent = sp_word(cluster.data, 1) & 255;
    require(exponent >= 1 && exponent <= 230, "the exponent is not from 1 to 230");
    const uvec3 ranges = sp_compact_ranges(cluster.data);
    const vec3 anchor = sp_compact_anchor(cluster.data);
    require(is_finite(anchor), "a position is not finite");
    if (sp_compact_widest(ranges) <= sp_compact_widest_offset &&
        is_finite(anchor + vec3(uvec3(1) << ranges) * sp_compact_step(cluster.data))) {
        return;
    }
    for (uint32_t v = 0; v < cluster.vertex_count; ++v) {
        require(is_finite(sp_compact_vertex(cluster, {}, v).position), "a position is not finite");
    }
}

sp_status validate_record(const sp_params* params, sp_bytes bytes, uint32_t index) {
    return guard([&] {
        const uint64_t start = sp_word(bytes.data, index);
        const uint64_t end = sp_word(bytes.data, index + 1);
        require(start > params->words[sp_compact_clusters] && start + sp_compact_header_bits / 32 <= end &&
                    end + compact::tail_words <= bytes.size / 4,
                "the directory puts it outside the records");
        const SpCluster cluster = sp_compact_cluster(bytes.data, *params, index);
        const SpStrip strip = sp_compact_strip(cluster.data);
        require(strip.top <= (end - start) * 32, "the strip ends past the record");
        require(compact::position_rows(cluster).end() <= strip.reuse, "the positions do not fit");
        const char* fault = strip::fault_of(strip, cluster.vertex_count);
        require(fault == nullptr, fault);
        validate_positions(cluster);
    });
}

void record_header(const sp_params* params, sp_bytes bytes, uint32_t index, sp_cluster_header* result) {
    const SpCluster cluster = sp_compact_cluster(bytes.data, *params, index);
    *result = {cluster.vertex_count, cluster.triangle_count, cluster.locator};
}

void decode_record(const sp_params*, sp_bytes bytes, uint32_t index, sp_cluster* result) {
    compact::decode_record(bytes.data, index, *result);
}

} // namespace

constinit const sp_cluster_type compact_type{
    sizeof(sp_cluster_type), compact::type_id, nullptr,       "sp_compact",
    compact_layout,          validate_record,  record_header, decode_record};

} // namespace sp::types
