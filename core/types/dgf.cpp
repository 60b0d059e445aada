// The CPU walks a block's strip in order, which is several times faster than the shader's random access.
#include <scenepress/sdk.hpp>
#include <scenepress/types/dgf.hpp>

#include <cmath>

namespace sp::types {

namespace {

using namespace glsl;

constexpr char source[] = {
#include "dgf.glsl.inc"
};

/// At least 57 bits from `bit` up. The culling words after the last block keep this within the stream.
uint64_t bits_from(SpData block, uint32_t bit) {
    uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const std::byte*>(block) + bit / 8, sizeof(bits));
    return bits >> (bit % 8);
}

/// At least 57 bits from just below `end` down, at the top of the result.
uint64_t bits_below(SpData block, uint32_t end) {
    const uint32_t byte_end = (end + 7) / 8 * 8;
    return bits_from(block, byte_end - 64) << (byte_end - end);
}

uint32_t flags_end(const SpCluster& cluster) {
    return dgf::block_bits - 2 * (cluster.triangle_count - 1);
}

uint32_t strip_length(const SpCluster& cluster) {
    uint32_t length = cluster.triangle_count + 2;
    for (uint32_t done = 1; done < cluster.triangle_count; done += 32) {
        const uint64_t controls = bits_from(cluster.data, dgf::block_bits - 62 - 2 * done);
        const uint64_t restarts = ~(controls | controls >> 1) & 0x5555555555555555;
        length += 2 * std::popcount(restarts >> (64 - 2 * std::min(32U, cluster.triangle_count - done)));
    }
    return length;
}

/// Returns the number of vertices that the strip introduces.
uint32_t read_strip(const SpCluster& cluster, uint32_t length, uint8_t* strip) {
    const uint32_t width = sp_dgf_reuse_width(cluster.data);
    const uint32_t mask = sp_mask(width);
    uint32_t reuse_bit = cluster.state.x;
    uint32_t next = 3;
    strip[0] = 0, strip[1] = 1, strip[2] = 2;
    for (uint32_t start = 3; start < length; start += 56) {
        auto flags = static_cast<int64_t>(bits_below(cluster.data, flags_end(cluster) - (start - 3)));
        for (uint32_t i = start, end = std::min(length, start + 56); i < end; ++i, flags <<= 1) {
            const auto is_new = static_cast<uint32_t>(flags >> 63);
            const auto reused = static_cast<uint32_t>(bits_from(cluster.data, reuse_bit)) & mask;
            strip[i] = static_cast<uint8_t>((next & is_new) | (reused & ~is_new));
            next -= is_new;
            reuse_bit += width & ~is_new;
        }
    }
    return next;
}

void read_triangles(const SpCluster& cluster, uint8_t (*triangles)[3]) {
    uint8_t strip[3 * dgf::max_triangles];
    read_strip(cluster, strip_length(cluster), strip);

    // Each control's edge, as two bytes, at 16 times the control.
    uint64_t edges = 0;
    const uint8_t* last = strip - 1;
    uint64_t controls = bits_below(cluster.data, dgf::block_bits) >> 2;
    for (uint32_t t = 0; t < cluster.triangle_count; ++t, controls <<= 2) {
        if (t == 32) {
            controls = bits_from(cluster.data, dgf::block_bits - 64) << 62 |
                       bits_from(cluster.data, dgf::block_bits - 128) >> 2;
        }
        const auto shift = static_cast<uint32_t>(controls >> 62) * 16;
        last += shift == 0 ? 3 : 1;
        uint16_t restart = 0;
        std::memcpy(&restart, last - 2, sizeof(restart));
        edges |= restart;
        const uint64_t edge = edges >> shift & 0xffff;
        const uint64_t tip = *last;
        const auto corners = static_cast<uint32_t>(edge | tip << 16);
        std::memcpy(triangles[t], &corners, sizeof(corners));
        edges = tip * 0x010000010000 | (edge & 0xff00) << 16 | (edge & 0xff) << 32 |
                (edges << shift & 0xffff000000000000);
    }
}

void read_vertices(const SpCluster& cluster, const sp_params& params, sp_cluster& out) {
    const uvec3 widths = sp_dgf_widths(cluster.data);
    const uint32_t size = widths.x + widths.y + widths.z;
    const uvec3 masks = (uvec3(1) << widths) - 1U;
    const ivec3 anchor = sp_dgf_anchor(cluster.data);
    const float step = sp_dgf_step(cluster.data);
    const vec3 origin = sp_dgf_vector(params, sp_dgf_origin);
    const uint32_t count = cluster.vertex_count;
    uint32_t bit = sp_dgf_vertices_bit(cluster.data);
    for (uint32_t v = 0; v < count; ++v, bit += size) {
        const uint64_t bits = bits_from(cluster.data, bit);
        out.grid[0][v] = static_cast<uint16_t>(bits & masks.x);
        out.grid[1][v] = static_cast<uint16_t>(bits >> widths.x & masks.y);
        out.grid[2][v] = static_cast<uint16_t>(bits >> (widths.x + widths.y) & masks.z);
    }
    for (uint32_t v = 0; v < count; ++v) {
        for (int axis = 0; axis < 3; ++axis) {
            out.positions[v][axis] =
                static_cast<float>(anchor[axis] + out.grid[axis][v]) * step + origin[axis];
        }
        out.elements[v] = cluster.locator + v;
    }
}

void read_float_block(const SpCluster& cluster, const sp_params& params, sp_cluster& out) {
    for (uint32_t v = 0; v < cluster.vertex_count; ++v) {
        const SpVertex vertex = sp_dgf_vertex(cluster, params, v);
        out.elements[v] = vertex.element;
        for (int axis = 0; axis < 3; ++axis) {
            out.positions[v][axis] = vertex.position[axis];
            out.grid[axis][v] = 0;
        }
    }
    for (uint32_t t = 0; t < cluster.triangle_count; ++t) {
        const uvec3 corners = sp_dgf_triangle(cluster, params, t);
        for (int corner = 0; corner < 3; ++corner) {
            out.triangles[t][corner] = static_cast<uint8_t>(corners[corner]);
        }
    }
}

void require(bool condition, const char* otherwise) {
    if (!condition) {
        throw Error(otherwise);
    }
}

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

    const uint64_t low = sp_dgf_control_bits(block, 0) >> (64 - cluster.triangle_count);
    const uint64_t high = sp_dgf_control_bits(block, 1) >> (64 - cluster.triangle_count);
    require((low & high & ~((low ^ high) >> 1)) == 0, "a backtrack does not follow an edge control");

    const uint32_t length = strip_length(cluster);
    uint32_t new_count = 3;
    for (uint32_t bit = flags_end(cluster) - (length - 3); bit < flags_end(cluster); bit += 32) {
        new_count += std::popcount(sp_bits(block, bit, std::min(32U, flags_end(cluster) - bit)));
    }
    const uint32_t reuse_bits = (length - new_count) * sp_dgf_reuse_width(block);
    require(reuse_bits <= dgf::max_reuse_bits &&
                cluster.state.x + reuse_bits <= flags_end(cluster) - (length - 3),
            "the reuse buffer does not fit");
    uint8_t strip[3 * dgf::max_triangles];
    require(read_strip(cluster, length, strip) <= cluster.vertex_count &&
                *std::max_element(strip, strip + length) < cluster.vertex_count,
            "a corner is past the block's vertices");
}

sp_status layout(const sp_params* params, size_t size, sp_cluster_layout* result) {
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

sp_status validate(const sp_params* params, sp_bytes bytes, uint32_t index) {
    return guard([&] {
        const SpCluster cluster = sp_dgf_cluster(bytes.data, *params, index);
        const bool is_float = index >= params->words[sp_dgf_blocks] - params->words[sp_dgf_float_blocks];
        require((sp_word(cluster.data, 0) & 255) == (is_float ? sp_dgf_float_magic : sp_dgf_magic),
                "the block's magic number is wrong");
        is_float ? validate_float_block(cluster, *params) : validate_dgf_block(cluster);
    });
}

void header(const sp_params* params, sp_bytes bytes, uint32_t index, sp_cluster_header* result) {
    const SpCluster cluster = sp_dgf_cluster(bytes.data, *params, index);
    *result = {cluster.vertex_count, cluster.triangle_count, cluster.locator};
}

void decode(const sp_params* params, sp_bytes bytes, uint32_t index, sp_cluster* result) {
    const SpCluster cluster = sp_dgf_cluster(bytes.data, *params, index);
    result->header = {cluster.vertex_count, cluster.triangle_count, cluster.locator};
    if (sp_dgf_is_float_block(cluster.data)) {
        read_float_block(cluster, *params, *result);
    } else {
        read_vertices(cluster, *params, *result);
        read_triangles(cluster, result->triangles);
    }
}

} // namespace

void add_dgf(Plugin& plugin) {
    plugin.add(sp_cluster_type{sizeof(sp_cluster_type), dgf::type_id, source, "sp_dgf", layout, validate,
                               header, decode});
}

} // namespace sp::types
