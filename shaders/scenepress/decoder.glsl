// What every decoder builds on. Decoders are written in the subset that both GLSL and C++ with glm compile.
// docs/decoders.md defines it, and has the whole contracts of the functions below.
// GLSL reads through buffer addresses, and needs GL_EXT_buffer_reference2 and
// GL_EXT_shader_explicit_arithmetic_types_int64. With SP_PORTABLE it needs neither, and reads with the engine's
//     uint sp_load(uint buffer_number, uint word)
//
// An attribute type named NAME defines
//     vec4 NAME(uvec4 fields, SP_IN(SpParams) params, vec4 base)
// A cluster type defines
//     SpCluster NAME_cluster(SpData data, SP_IN(SpParams) params, uint index)
//     SpBounds NAME_bounds(SpData data, SP_IN(SpParams) params, uint index)
//     SpVertex NAME_vertex(SP_IN(SpCluster) cluster, SP_IN(SpParams) params, uint vertex)
//     uvec3 NAME_triangle(SP_IN(SpCluster) cluster, SP_IN(SpParams) params, uint triangle)
// and may also, under #ifdef SP_COOPERATIVE and in GLSL only, define the macro NAME_cooperative and
//     uvec3 NAME_lane_triangle(SpCluster cluster, SpParams params, uint first, inout uvec4 carry)
// which gives triangle `first` + sp_lane(), or anything past the last. All lanes of a workgroup call it for first = 0,
// SP_LANES and so on, with a `carry` that starts at 0. It may use the ballots and shuffles of stages/lanes.glsl.
// A storage type defines the macro NAME_takes_params, and a function to be called for each attribute in stream
// order, with a cursor that starts at 0
//     uvec4 NAME(SpData data, SP_IN(SpParams) params, SP_IN(SpCluster) cluster, uint vertex, uvec3 grid,
//                uvec4 widths, SP_INOUT(uint) cursor)
// where `widths` are those of the attribute's fields, and 0 for fields that it does not have. Without the macro it has
// no `params`. It may also, under #ifdef SP_COOPERATIVE, define the macro NAME_cooperative, a struct NAME_header and
//     NAME_header NAME_lane_header(SpData data, SpParams params, SpCluster cluster, uint width, inout uvec4 carry)
//     uvec4 NAME_lane_fields(SpData data, SpParams params, SpCluster cluster, uint vertex, uvec3 grid, uvec4 widths,
//                            NAME_header header, uint first_lane)
// All lanes call the first once for each 8 attributes, with a lane for each field. Then they call the second for their
// vertices and any attribute, whose fields' headers are those of the four lanes from `first_lane` on.
#ifndef SP_DECODER_GLSL
#define SP_DECODER_GLSL

#ifndef __cplusplus
#define SP_FN
#define SP_IN(type) type
#define SP_INOUT(type) inout type

struct SpParams {
    uint words[16];
};

#ifdef SP_PORTABLE
struct SpData {
    uint buffer_number;
    uint word;
};

uint sp_word(SpData data, uint index) {
    return sp_load(data.buffer_number, data.word + index);
}

SpData sp_advance(SpData data, uint count, uint stride) {
    data.word += (count >> 2u) * stride + ((count & 3u) * stride >> 2u);
    return data;
}
#else
layout(buffer_reference, std430, buffer_reference_align = 4) restrict readonly buffer SpData {
    uint words[];
};

uint sp_word(SpData data, uint index) {
    return data.words[index];
}

// The product must be a multiple of 4 bytes. It may pass 4 GiB.
SpData sp_advance(SpData data, uint count, uint stride) {
    return SpData(uint64_t(data) + uint64_t(count) * stride);
}
#endif
#endif

struct SpCluster {
    uint vertex_count;
    uint triangle_count;
    uint locator;
    SpData data; // this and `state` are the type's own
    uvec4 state;
};

struct SpVertex {
    vec3 position; // if the type has positions
    uint element;  // its index in attribute streams that are not packed
    uvec3 grid;
};

// No triangle faces a viewer at `eye` if, with d = center - eye,
//     dot(d, cone_axis) > cone_cutoff * length(d) + radius
struct SpBounds {
    vec3 center;
    float radius;
    vec3 extent; // half the sides of a box around the same center
    vec3 cone_axis;
    float cone_cutoff; // 1 or more where the cone culls nothing
};

// A shader may be made for streams that lack some of their cluster type's features: see sp_cluster_type.features.
#ifndef SP_CLUSTER_FEATURES
#define SP_CLUSTER_FEATURES 0xffffffffu
#endif

SP_FN bool sp_cluster_may_have(uint feature) {
    return (uint(SP_CLUSTER_FEATURES) & feature) != 0u;
}

// The lowest `width` bits, for widths from 0 to 32.
SP_FN uint sp_mask(uint width) {
#ifdef SP_PORTABLE
    return width < 32u ? (1u << width) - 1u : 0xffffffffu;
#else
    return ~uint(~uint64_t(0u) << width);
#endif
}

// `width` bits, 0 to 32, at a bit offset. Reads only words that hold some of them. GLSL that has 16 readable bytes
// after every stream may define SP_PADDED, for a form that always reads two words and is far quicker.
SP_FN uint sp_bits(SpData data, uint offset, uint width) {
#ifdef SP_PADDED
    SpData pair = sp_advance(data, offset >> 5u, 4u);
    uint64_t both = packUint2x32(uvec2(sp_word(pair, 0u), sp_word(pair, 1u)));
    return uint(both >> (offset & 31u)) & sp_mask(width);
#else
    if (width == 0u) {
        return 0u;
    }
    uint shift = offset & 31u;
    uint low = sp_word(data, offset >> 5u);
    uint high = sp_word(data, (offset + width - 1u) >> 5u);
    return ((low >> shift) | ((high << 1u) << (31u - shift))) & sp_mask(width);
#endif
}

SP_FN int sp_signed(uint value, uint width) {
    return int(value << (32u - width)) >> int(32u - width);
}

// The fields of one element of a stream that is not packed. The stream must be padded to whole words.
SP_FN uvec4 sp_fields(SpData data, uint element, uint stride, uvec4 offsets, uvec4 widths) {
    SpData group = sp_advance(data, element >> 2u, stride * 4u);
    uint start = (element & 3u) * stride * 8u;
    return uvec4(sp_bits(group, start + offsets.x, widths.x), sp_bits(group, start + offsets.y, widths.y),
                 sp_bits(group, start + offsets.z, widths.z), sp_bits(group, start + offsets.w, widths.w));
}

#endif
