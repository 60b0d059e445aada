// The culling word of DGF blocks and compact clusters. From the low bit up: the cone's axis (14), how far its cutoff
// is below 1 in 63rds (6), and for each axis how many 16ths of the range of its offsets are unused (4). Zero is valid
// for any cluster.
#ifndef SP_CULLING_WORD_GLSL
#define SP_CULLING_WORD_GLSL

// Two 7-bit coordinates on an octahedron, with the six axes exact.
SP_FN vec3 sp_culling_axis(uint word) {
    vec2 p = (vec2(uvec2(word, word >> 7u) & 127u) - 63.0f) / 63.0f;
    float z = 1.0f - abs(p.x) - abs(p.y);
    float fold = max(-z, 0.0f);
    return normalize(vec3(p.x + (p.x < 0.0f ? fold : -fold), p.y + (p.y < 0.0f ? fold : -fold), z));
}

// For each axis, the share of the offsets' range that is in use.
SP_FN vec3 sp_culling_share(uint word) {
    return vec3(16u - ((uvec3(word) >> uvec3(20u, 24u, 28u)) & 15u)) / 16.0f;
}

// `center` may have been rounded.
SP_FN SpBounds sp_culling_bounds(uint word, vec3 center, vec3 extent) {
    SpBounds bounds;
    bounds.center = center;
    bounds.extent = extent + abs(center) * 2.4e-7f;
    bounds.radius = length(bounds.extent);
    bounds.cone_axis = sp_culling_axis(word);
    bounds.cone_cutoff = 1.0f - float((word >> 14u) & 63u) / 63.0f;
    return bounds;
}

#endif
