// scenepress.dgf/1: blocks of AMD's Dense Geometry Format (VK_AMDX_dense_geometry_format), then one culling word
// per block. docs/format.md gives the layout.
#ifndef SP_DGF_GLSL
#define SP_DGF_GLSL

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
    return (sp_word(block, 0u) & 255u) == sp_dgf_float_magic;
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

SP_FN uint sp_dgf_reuse_width(SpData block) {
    return ((sp_word(block, 0u) >> 8u) & 3u) + 3u;
}

SP_FN uint sp_dgf_whole_bytes(uint bits) {
    return (bits + 7u) & ~7u;
}

// The reuse buffer follows the vertices and the two optional palettes.
SP_FN uint sp_dgf_reuse_bit(SpData block, uint vertex_count, uint triangle_count) {
    uvec3 widths = sp_dgf_widths(block);
    uint bit = sp_dgf_vertices_bit(block) + sp_dgf_whole_bytes(vertex_count * (widths.x + widths.y + widths.z));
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
    uint xy = sp_bits(block, bit, widths.x + widths.y);
    result.grid = uvec3(xy & sp_mask(widths.x), xy >> widths.x, sp_bits(block, bit + widths.x + widths.y, widths.z));
    result.position = vec3(sp_dgf_anchor(block) + ivec3(result.grid)) * sp_dgf_step(block) +
                      sp_dgf_vector(params, sp_dgf_origin);
    return result;
}

// The vertex at a position of the strip.
SP_FN uint sp_dgf_strip_vertex(SP_IN(SpCluster) cluster, uint position) {
    if (position < 3u) {
        return position;
    }
    uint flags_end = 1026u - 2u * cluster.triangle_count;
    uint flag = flags_end + 2u - position;
    uint flags = sp_word(cluster.data, flag >> 5u) >> (flag & 31u);
    uint new_before = 3u;
    for (uint bit = flag + 1u; bit < flags_end; bit += 32u) {
        new_before += uint(bitCount(sp_bits(cluster.data, bit, min(32u, flags_end - bit))));
    }
    if ((flags & 1u) != 0u) {
        return new_before;
    }
    uint width = sp_dgf_reuse_width(cluster.data);
    return sp_bits(cluster.data, cluster.state.x + (position - new_before) * width, width);
}

SP_FN uint sp_dgf_even_bits(uint word) {
    word &= 0x55555555u;
    word = (word | (word >> 1u)) & 0x33333333u;
    word = (word | (word >> 2u)) & 0x0f0f0f0fu;
    word = (word | (word >> 4u)) & 0x00ff00ffu;
    return (word | (word >> 8u)) & 0xffffu;
}

// The low or high bit of every control, with triangle t at bit 63 - t.
SP_FN uint64_t sp_dgf_control_bits(SpData block, uint which) {
    uint64_t bits = uint64_t(0u);
    for (uint i = 0u; i < 4u; ++i) {
        bits |= uint64_t(sp_dgf_even_bits(sp_word(block, 28u + i) >> which)) << (16u * i);
    }
    return bits >> 1u;
}

SP_FN uint sp_dgf_lowest_bit(uint64_t bits) {
    return uint(bits) != 0u ? uint(findLSB(uint(bits))) : 32u + uint(findLSB(uint(bits >> 32u)));
}

// A triangle's three strip positions, from the low and high bits of the controls with triangle t at bit 63 - t.
SP_FN uvec3 sp_dgf_strip_positions(uint64_t low, uint64_t high, uint triangle) {
    // From here on, bit d is the triangle d places back.
    uint later = 63u - triangle;
    uint64_t restart = ~(low | high) >> later;
    uint64_t edge1 = (low & ~high) >> later;
    uint64_t edge2 = (high & ~low) >> later;
    uint64_t backtrack = (low & high) >> later;
    uint last = triangle + 2u * uint(bitCount(uint(restart)) + bitCount(uint(restart >> 32u)));

    // A corner is handed down until a triangle replaces it. A backtrack undoes the triangle before it.
    uint a = sp_dgf_lowest_bit(restart | (edge1 & ~(backtrack << 1u)) | (backtrack & (edge2 >> 1u)));
    uint b = sp_dgf_lowest_bit(restart | (edge2 & ~(backtrack << 1u)) | (backtrack & (edge1 >> 1u)));
    return uvec3(last - a - 2u + (uint(edge1 >> a) & 1u), last - b - 1u - (uint(backtrack >> b) & 1u), last);
}

// Any one triangle, by one lane alone.
SP_FN uvec3 sp_dgf_triangle(SP_IN(SpCluster) cluster, SP_IN(SpParams), uint triangle) {
    if (sp_dgf_is_float_block(cluster.data)) {
        return sp_dgf_float_triangle(cluster.data, triangle);
    }
    uvec3 at = sp_dgf_strip_positions(sp_dgf_control_bits(cluster.data, 0u), sp_dgf_control_bits(cluster.data, 1u), triangle);
    return uvec3(sp_dgf_strip_vertex(cluster, at.x), sp_dgf_strip_vertex(cluster, at.y), sp_dgf_strip_vertex(cluster, at.z));
}

#ifdef SP_COOPERATIVE
#define sp_dgf_cooperative

// These may read a word past their block, where the stream has another block or its culling words.

// The vertices that a triangle takes from the strip: three for a restart, or else one, as x. `start` is the first one's
// strip position, and `known` counts the new vertices in earlier rounds.
uvec3 sp_dgf_lane_vertices(SpCluster cluster, uint start, bool restart, bool exists, inout uint known) {
    uint flags = sp_bits(cluster.data, 1026u - 2u * cluster.triangle_count - start, 3u);
    flags = start == 0u ? 7u : restart ? flags : flags & 4u;
    uint news = bitCount(flags);
    uint ones = sp_ballot((news & 1u) != 0u);
    uint twos = sp_ballot(news >= 2u);
    uint next = known + bitCount(ones & sp_earlier_lanes()) + 2u * bitCount(twos & sp_earlier_lanes());
    known += bitCount(ones) + 2u * bitCount(twos);

    uint width = sp_dgf_reuse_width(cluster.data);
    uint reused = sp_bits(cluster.data, exists ? cluster.state.x + (start - next) * width : 0u, 32u);
    uvec3 vertices;
    for (uint i = 0u; i < 3u; ++i) {
        bool is_new = (flags & 4u >> i) != 0u;
        vertices[i] = is_new ? next : reused & ((1u << width) - 1u);
        next += uint(is_new);
        reused >>= is_new ? 0u : width;
    }
    return vertices;
}

// A corner is that of the latest triangle that set it and was not undone by a backtrack.
uint sp_dgf_inherit(bool sets, bool undone, uint own, bool more, inout uint carried) {
    uint setters = sp_ballot(sets && !undone);
    int nearest = findMSB(setters & sp_earlier_lanes());
    uint inherited = sp_shuffle(own, uint(max(nearest, 0)));
    uint corner = sets ? own : nearest < 0 ? carried : inherited;
    if (more && setters != 0u) {
        carried = sp_shuffle(own, uint(findMSB(setters)));
    }
    return corner;
}

// `carry` holds the corners a and b to hand down, the last two triangles' corners c with the restarts so far above
// them, and the new vertices so far.
uvec3 sp_dgf_lane_triangle(SpCluster cluster, SpParams params, uint first, inout uvec4 carry) {
    uint triangle = first + sp_lane();
    bool exists = triangle < cluster.triangle_count;
    [[dont_flatten]] if (sp_dgf_is_float_block(cluster.data)) {
        return sp_dgf_float_triangle(cluster.data, exists ? triangle : 0u);
    }
    // The controls of the next triangle, this one and the one before. The first triangle's reads as a restart.
    uint controls = sp_bits(cluster.data, 1022u - 2u * triangle, 6u) & (triangle == 0u ? 3u : 63u);
    uint control = controls >> 2u & 3u;
    bool restart = control == 0u;
    bool backtrack = control == 3u;
    bool undone = (controls & 3u) == 3u;
    uint edge = backtrack ? 3u - (controls >> 4u) : control;

    uint restarts = sp_ballot(restart && exists);
    uint start = triangle + 2u * ((carry.z >> 16u) + bitCount(restarts & sp_earlier_lanes()));
    uvec3 own = sp_dgf_lane_vertices(cluster, start, restart, exists, carry.w);
    uint c = restart ? own.z : own.x;

    // The edge that a triangle goes on from ends at corner c of the one before, or of the one before that.
    int source = int(sp_lane()) - (backtrack ? 2 : 1);
    uint pivot = sp_shuffle(c, uint(max(source, 0)));
    pivot = source < 0 ? carry.z >> (source == -1 ? 8u : 0u) & 255u : pivot;
    bool more = first + SP_LANES < cluster.triangle_count;
    if (more) {
        carry.z = sp_shuffle(c, SP_LANES - 2u) | sp_shuffle(c, SP_LANES - 1u) << 8u |
                  ((carry.z >> 16u) + bitCount(restarts)) << 16u;
    }
    uint a = sp_dgf_inherit(edge != 2u, undone, restart ? own.x : pivot, more, carry.x);
    uint b = sp_dgf_inherit(edge != 1u, undone, restart ? own.y : pivot, more, carry.y);
    return uvec3(a, b, c);
}
#endif

// Two 7-bit coordinates on an octahedron, with the six axes exact.
SP_FN vec3 sp_dgf_cone_axis(uint word) {
    vec2 p = (vec2(uvec2(word, word >> 7u) & 127u) - 63.0f) / 63.0f;
    float z = 1.0f - abs(p.x) - abs(p.y);
    float fold = max(-z, 0.0f);
    return normalize(vec3(p.x + (p.x < 0.0f ? fold : -fold), p.y + (p.y < 0.0f ? fold : -fold), z));
}

// The culling word, from the low bit up: cone axis (14), how far the cutoff is below 1 in 63rds (6), and for each
// axis how many 16ths of the range of its offsets are unused (4). Zero is valid for any block.
SP_FN SpBounds sp_dgf_bounds(SpData data, SP_IN(SpParams) params, uint index) {
    SpData block = sp_advance(data, index, sp_dgf_block_bytes);
    uint word = sp_word(sp_advance(data, params.words[sp_dgf_blocks], sp_dgf_block_bytes), index);
    SpBounds bounds;
    if (sp_dgf_is_float_block(block)) {
        vec3 low = sp_dgf_float_position(block, 0u);
        vec3 high = low;
        for (uint v = (sp_word(block, 0u) >> 10u) & 63u; v > 0u; --v) {
            low = min(low, sp_dgf_float_position(block, v));
            high = max(high, sp_dgf_float_position(block, v));
        }
        bounds.center = 0.5f * low + 0.5f * high;
        bounds.extent = 0.5f * high - 0.5f * low;
    } else {
        uvec3 used = 16u - ((uvec3(word) >> uvec3(20u, 24u, 28u)) & 15u);
        vec3 half_size = vec3(used << sp_dgf_widths(block)) / 32.0f;
        bounds.center = (vec3(sp_dgf_anchor(block)) + half_size) * sp_dgf_step(block) + sp_dgf_vector(params, sp_dgf_origin);
        bounds.extent = half_size * sp_dgf_step(block);
    }
    // The center is rounded.
    bounds.extent += abs(bounds.center) * 2.4e-7f;
    bounds.radius = length(bounds.extent);
    bounds.cone_axis = sp_dgf_cone_axis(word);
    bounds.cone_cutoff = 1.0f - float((word >> 14u) & 63u) / 63.0f;
    return bounds;
}

#endif
