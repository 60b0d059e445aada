// scenepress.dgf/1: blocks of AMD's Dense Geometry Format (VK_AMDX_dense_geometry_format), then one culling word
// per block. docs/format.md gives the layout.
#ifndef SP_DGF_GLSL
#define SP_DGF_GLSL

#include "culling_word.glsl"
#include "strip.glsl"

// What a stream may have. Shaders for one that lacks either leave its code out.
const uint sp_dgf_with_float_blocks = 1u;
const uint sp_dgf_with_palettes = 2u;

// Indices into the parameters.
const uint sp_dgf_blocks = 0u;       // all of them
const uint sp_dgf_float_blocks = 1u; // the last ones, for triangles that DGF cannot hold
const uint sp_dgf_vertices = 2u;
const uint sp_dgf_triangles = 3u;
const uint sp_dgf_max_vertices = 4u;
const uint sp_dgf_max_triangles = 5u;
const uint sp_dgf_origin = 6u; // three floats, added to the positions of DGF blocks
const uint sp_dgf_min = 9u;    // three floats each
const uint sp_dgf_max = 12u;

const uint sp_dgf_block_bytes = 128u;
const uint sp_dgf_magic = 6u;
const uint sp_dgf_float_magic = 70u;
const uint sp_dgf_float_max_vertices = 8u;
const uint sp_dgf_float_max_triangles = 10u;

SP_FN bool sp_dgf_is_float_block(SpData block) {
    return sp_cluster_may_have(sp_dgf_with_float_blocks) && (sp_word(block, 0u) & 255u) == sp_dgf_float_magic;
}

SP_FN bool sp_dgf_has_user_data(SpData block) {
    return (sp_word(block, 4u) & 0x20000000u) != 0u;
}

SP_FN uvec3 sp_dgf_widths(SpData block) {
    return (uvec3(sp_word(block, 2u), sp_word(block, 2u) >> 4u, sp_word(block, 3u)) & 15u) + 1u;
}

SP_FN ivec3 sp_dgf_anchor(SpData block) {
    return ivec3(uvec3(sp_word(block, 1u), sp_word(block, 2u), sp_word(block, 3u))) >> 8;
}

SP_FN float sp_dgf_step(SpData block) {
    return uintBitsToFloat((sp_word(block, 1u) & 255u) << 23u);
}

SP_FN vec3 sp_dgf_vector(SP_IN(SpParams) params, uint first) {
    return uintBitsToFloat(uvec3(params.words[first], params.words[first + 1u], params.words[first + 2u]));
}

SP_FN uint sp_dgf_vertices_bit(SpData block) {
    return sp_dgf_has_user_data(block) ? 192u : 160u;
}

SP_FN bool sp_dgf_has_palettes(SpData block) {
    return sp_cluster_may_have(sp_dgf_with_palettes) && (sp_word(block, 3u) & 0xf0u) != 0u;
}

SP_FN uint sp_dgf_whole_bytes(uint bits) {
    return (bits + 7u) & ~7u;
}

// The reuse buffer follows the vertices and the two optional palettes.
SP_FN uint sp_dgf_reuse_bit(SpData block, uint vertex_count, uint triangle_count) {
    uvec3 widths = sp_dgf_widths(block);
    uint bit = sp_dgf_vertices_bit(block) + sp_dgf_whole_bytes(vertex_count * (widths.x + widths.y + widths.z));
    if (!sp_dgf_has_palettes(block)) {
        return bit;
    }
    uint micromaps = (sp_word(block, 3u) >> 4u) & 7u;
    if (micromaps != 0u) {
        bit += 64u + 32u * micromaps + sp_dgf_whole_bytes(triangle_count * uint(findMSB(micromaps - 1u) + 1));
    }
    if ((sp_word(block, 3u) & 128u) != 0u) {
        uint prefix = (sp_word(block, 0u) >> 22u) & 31u;
        uint ids = (sp_word(block, 0u) >> 27u) + 1u;
        bit += sp_dgf_whole_bytes(prefix + triangle_count * uint(findMSB(ids - 1u) + 1) + ids * (25u - prefix));
    }
    return bit;
}

// state.x is the reuse buffer's first bit.
SP_FN SpCluster sp_dgf_cluster(SpData data, SP_IN(SpParams), uint index) {
    SpCluster cluster;
    cluster.data = sp_advance(data, index, sp_dgf_block_bytes);
    uint counts = sp_word(cluster.data, 0u);
    cluster.vertex_count = ((counts >> 10u) & 63u) + 1u;
    cluster.triangle_count = ((counts >> 16u) & 63u) + 1u;
    cluster.locator = sp_dgf_has_user_data(cluster.data) ? sp_word(cluster.data, 5u) : 0u;
    cluster.state = uvec4(sp_dgf_reuse_bit(cluster.data, cluster.vertex_count, cluster.triangle_count), 0u, 0u, 0u);
    return cluster;
}

SP_FN vec3 sp_dgf_float_position(SpData block, uint vertex) {
    uint first = 6u + 3u * vertex;
    return uintBitsToFloat(uvec3(sp_word(block, first), sp_word(block, first + 1u), sp_word(block, first + 2u)));
}

SP_FN uvec3 sp_dgf_float_triangle(SpData block, uint triangle) {
    return (uvec3(sp_bits(block, 32u + 9u * triangle, 9u)) >> uvec3(0u, 3u, 6u)) & 7u;
}

SP_FN SpVertex sp_dgf_vertex(SP_IN(SpCluster) cluster, SP_IN(SpParams) params, uint vertex) {
    SpData block = cluster.data;
    SpVertex result;
    result.element = cluster.locator + vertex;
    if (sp_dgf_is_float_block(block)) {
        result.grid = uvec3(0u);
        result.position = sp_dgf_float_position(block, vertex);
        return result;
    }
    uvec3 widths = sp_dgf_widths(block);
    uint bit = sp_dgf_vertices_bit(block) + vertex * (widths.x + widths.y + widths.z);
    uvec2 window = sp_wide_window(block, bit);
    result.grid = uvec3(sp_low(window.x, widths.x), sp_low(window.x >> widths.x, widths.y),
                        sp_low(sp_funnel(window, widths.x + widths.y), widths.z));
    result.position = vec3(sp_dgf_anchor(block) + ivec3(result.grid)) * sp_dgf_step(block) +
                      sp_dgf_vector(params, sp_dgf_origin);
    return result;
}

SP_FN SpStrip sp_dgf_strip(SP_IN(SpCluster) cluster) {
    SpStrip strip;
    strip.data = cluster.data;
    strip.triangle_count = cluster.triangle_count;
    strip.reuse_width = ((sp_word(cluster.data, 0u) >> 8u) & 3u) + 3u;
    strip.reuse = cluster.state.x;
    strip.top = sp_dgf_block_bytes * 8u;
    return strip;
}

SP_FN uvec3 sp_dgf_triangle(SP_IN(SpCluster) cluster, SP_IN(SpParams), uint triangle) {
    if (sp_dgf_is_float_block(cluster.data)) {
        return sp_dgf_float_triangle(cluster.data, triangle);
    }
    return sp_strip_triangle(sp_dgf_strip(cluster), triangle);
}

#ifdef SP_COOPERATIVE
#define sp_dgf_cooperative

uvec3 sp_dgf_lane_triangle(SpCluster cluster, SpParams params, uint first, inout uvec4 carry) {
    [[dont_flatten]] if (sp_dgf_is_float_block(cluster.data)) {
        return sp_dgf_float_triangle(cluster.data, min(sp_lane(), cluster.triangle_count - 1u));
    }
    return sp_strip_lane_triangle(sp_dgf_strip(cluster), first, carry);
}
#endif

SP_FN SpBounds sp_dgf_bounds(SpData data, SP_IN(SpParams) params, uint index) {
    SpData block = sp_advance(data, index, sp_dgf_block_bytes);
    uint word = sp_word(sp_advance(data, params.words[sp_dgf_blocks], sp_dgf_block_bytes), index);
    if (sp_dgf_is_float_block(block)) {
        vec3 low = sp_dgf_float_position(block, 0u);
        vec3 high = low;
        for (uint v = (sp_word(block, 0u) >> 10u) & 63u; v > 0u; --v) {
            low = min(low, sp_dgf_float_position(block, v));
            high = max(high, sp_dgf_float_position(block, v));
        }
        return sp_culling_bounds(word, 0.5f * low + 0.5f * high, 0.5f * high - 0.5f * low);
    }
    vec3 half_size = sp_culling_share(word) * vec3(uvec3(1u) << sp_dgf_widths(block)) * 0.5f;
    vec3 center = (vec3(sp_dgf_anchor(block)) + half_size) * sp_dgf_step(block) + sp_dgf_vector(params, sp_dgf_origin);
    return sp_culling_bounds(word, center, half_size * sp_dgf_step(block));
}

#endif
