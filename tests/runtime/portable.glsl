// What portable_test.cpp runs for each triangle, in the language of decoders. Words go out through `put`.
const uint words_per_attribute = 4u;

SP_FN void put_vector(SP_INOUT(uint) at, vec4 value) {
    for (int i = 0; i < 4; ++i) {
        put(at, floatBitsToUint(value[i]));
        at += 1u;
    }
}

// 8 vectors for each corner: whether its cluster's bounds hold it, and the members of the whole vertex. Then each attribute.
SP_FN void fetch(uint first_word, uint id) {
    SpPrimitive primitive = sp_primitive(0u, first_word);
    if (id >= sp_triangle_count(primitive)) {
        return;
    }
    SpFoundTriangle found = sp_find_triangle(primitive, id);
    SpBounds bounds = sp_bounds(primitive, found.cluster_index);
    uint at = id * 3u * (8u + sp_attribute_count(primitive)) * words_per_attribute;
    for (int corner = 0; corner < 3; ++corner) {
        SpWholeVertex whole = sp_vertex(primitive, found.cluster, found.corners[corner], 255u);
        vec3 outside = abs(whole.position - bounds.center) - bounds.extent * 1.0001f;
        put_vector(at, vec4(max(outside.x, max(outside.y, outside.z)) <= 0.0f ? 1.0f : 0.0f));
        put_vector(at, vec4(whole.position, 1.0f));
        put_vector(at, vec4(whole.normal, 1.0f));
        put_vector(at, whole.tangent);
        put_vector(at, vec4(whole.texcoord_0, whole.texcoord_1));
        put_vector(at, whole.color);
        put_vector(at, vec4(whole.joints));
        put_vector(at, whole.weights);
        for (uint i = 0u; i < sp_attribute_count(primitive); ++i) {
            put_vector(at, sp_attribute(primitive, found.cluster, found.corners[corner], i));
        }
    }
}
