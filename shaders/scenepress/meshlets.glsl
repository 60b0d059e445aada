// scenepress.meshlets/1: classic meshlets, which index the primitive's vertices. One buffer holds three arrays,
// each padded to whole words: 32-byte records, vertex indices, and three bytes for each triangle.
// The parameters are the members of sp::MeshletsParams, and a record is an sp::Meshlet.
#ifndef SP_MESHLETS_GLSL
#define SP_MESHLETS_GLSL

SP_FN SpData sp_meshlets_vertex_array(SpData data, SP_IN(SpParams) params) {
    return sp_advance(data, params.words[0], 32u);
}

SP_FN SpData sp_meshlets_triangle_array(SpData data, SP_IN(SpParams) params) {
    uint references = params.words[5];
    uint words = params.words[6] == 4u ? references : references - references / 2u;
    return sp_advance(sp_meshlets_vertex_array(data, params), words, 4u);
}

SP_FN SpCluster sp_meshlets_cluster(SpData data, SP_IN(SpParams), uint index) {
    SpData record = sp_advance(data, index, 32u);
    SpCluster cluster;
    cluster.vertex_count = sp_word(record, 2u) & 0xffffu;
    cluster.triangle_count = sp_word(record, 2u) >> 16u;
    cluster.locator = 0u;
    cluster.data = data;
    cluster.state = uvec4(sp_word(record, 0u), sp_word(record, 1u), 0u, 0u);
    return cluster;
}

SP_FN SpBounds sp_meshlets_bounds(SpData data, SP_IN(SpParams), uint index) {
    SpData record = sp_advance(data, index, 32u);
    vec4 cone = unpackSnorm4x8(sp_word(record, 3u));
    SpBounds bounds;
    bounds.center = uintBitsToFloat(uvec3(sp_word(record, 4u), sp_word(record, 5u), sp_word(record, 6u)));
    bounds.radius = uintBitsToFloat(sp_word(record, 7u));
    bounds.extent = vec3(bounds.radius);
    bounds.cone_axis = vec3(cone);
    bounds.cone_cutoff = cone.w;
    return bounds;
}

SP_FN SpVertex sp_meshlets_vertex(SP_IN(SpCluster) cluster, SP_IN(SpParams) params, uint vertex) {
    uint size = params.words[6];
    SpVertex result;
    result.position = vec3(0.0f);
    result.element = sp_fields(sp_meshlets_vertex_array(cluster.data, params), cluster.state.x + vertex, size,
                               uvec4(0u), uvec4(size * 8u, 0u, 0u, 0u)).x;
    result.grid = uvec3(0u);
    return result;
}

SP_FN uvec3 sp_meshlets_triangle(SP_IN(SpCluster) cluster, SP_IN(SpParams) params, uint triangle) {
    uint corners = sp_fields(sp_meshlets_triangle_array(cluster.data, params), cluster.state.y + triangle, 3u,
                             uvec4(0u), uvec4(24u, 0u, 0u, 0u)).x;
    return uvec3(corners, corners >> 8u, corners >> 16u) & 0xffu;
}

#endif
