// Finds a primitive's streams in its GPU data.
#include "description.glsl"

// Where a primitive's GPU data starts.
struct SpPrimitive {
    SpData start;
};

SP_FN SpPrimitive sp_primitive(uint buffer_number, uint first_word) {
    SpPrimitive primitive;
    primitive.start.buffer_number = buffer_number;
    primitive.start.word = first_word;
    return primitive;
}

struct SpStreamAt {
    uint type;
    SpData description;
    SpData data;
};

SP_FN SpStreamAt sp_stream_at(SpPrimitive primitive, uint index) {
    SpStreamAt stream;
    stream.description = sp_advance(primitive.start, sp_at_streams + index * sp_stream_words, 4u);
    stream.type = sp_word(stream.description, sp_at_type);
    stream.data = sp_advance(primitive.start, sp_word(stream.description, sp_at_data), 4u);
    return stream;
}

SP_FN SpParams sp_params_of(SpStreamAt stream) {
    SpParams params;
    for (uint i = 0u; i < 16u; ++i) {
        params.words[i] = sp_word(stream.description, sp_at_params + i);
    }
    return params;
}

SP_FN uvec4 sp_widths_of(SpStreamAt stream) {
    return (uvec4(sp_word(stream.description, sp_at_widths)) >> uvec4(0u, 8u, 16u, 24u)) & 255u;
}

// Of a stream that has elements of its own.
SP_FN uvec4 sp_element_of(SpStreamAt stream, uint element) {
    uint low = sp_word(stream.description, sp_at_offsets);
    uint high = sp_word(stream.description, sp_at_offsets + 1u);
    return sp_fields(stream.data, element, sp_word(stream.description, sp_at_stride),
                     uvec4(low & 0xffffu, low >> 16u, high & 0xffffu, high >> 16u), sp_widths_of(stream));
}

// The next four read a plain index list as a cluster type would.
SP_FN SpCluster sp_listed_cluster(SpPrimitive primitive, uint index) {
    uint first = index * sp_listed_triangles;
    SpCluster cluster;
    cluster.triangle_count = min(sp_word(primitive.start, sp_at_triangles) - first, sp_listed_triangles);
    cluster.vertex_count = 3u * cluster.triangle_count;
    cluster.locator = 3u * first;
    cluster.data = primitive.start;
    cluster.state = uvec4(0u);
    return cluster;
}

// So large that they cull nothing.
SP_FN SpBounds sp_listed_bounds() {
    SpBounds bounds;
    bounds.center = vec3(0.0f);
    bounds.extent = vec3(1e18f);
    bounds.radius = 2e18f;
    bounds.cone_axis = vec3(0.0f, 0.0f, 1.0f);
    bounds.cone_cutoff = 1.0f;
    return bounds;
}

SP_FN SpVertex sp_listed_vertex(SpStreamAt stream, SpCluster cluster, uint vertex) {
    SpVertex result;
    result.position = vec3(0.0f);
    result.element = sp_element_of(stream, cluster.locator + vertex).x;
    result.grid = uvec3(0u);
    return result;
}

SP_FN uvec3 sp_listed_triangle(uint triangle) {
    return uvec3(0u, 1u, 2u) + 3u * triangle;
}
