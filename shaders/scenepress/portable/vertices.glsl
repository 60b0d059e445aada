// Whole vertices and primitive ids, over the functions that choose a type's decoder.

SP_FN uint sp_cluster_count(SpPrimitive primitive) {
    return sp_word(primitive.start, sp_at_clusters);
}

SP_FN uint sp_triangle_count(SpPrimitive primitive) {
    return sp_word(primitive.start, sp_at_triangles);
}

SP_FN uint sp_attribute_count(SpPrimitive primitive) {
    return sp_word(primitive.start, sp_at_attributes);
}

// The primitive id of a cluster's first triangle.
SP_FN uint sp_first_triangle(SpPrimitive primitive, uint cluster) {
    return sp_word(primitive.start, sp_word(primitive.start, sp_at_first_triangles) + cluster);
}

struct SpFoundTriangle {
    uint cluster_index;
    SpCluster cluster;
    uvec3 corners; // among the cluster's vertices
};

// Triangles are numbered through the clusters in order.
SP_FN SpFoundTriangle sp_find_triangle(SpPrimitive primitive, uint id) {
    uint index = 0u;
    for (uint left = sp_cluster_count(primitive); left > 1u; left -= left / 2u) {
        index += sp_first_triangle(primitive, index + left / 2u) <= id ? left / 2u : 0u;
    }
    SpFoundTriangle found;
    found.cluster_index = index;
    found.cluster = sp_cluster(primitive, index);
    found.corners = sp_triangle(primitive, found.cluster, id - sp_first_triangle(primitive, index));
    return found;
}

// Components that the attribute lacks are 0, 0, 0 and 1.
SP_FN vec4 sp_value_of(SpStreamAt stream, uvec4 fields, vec4 base) {
    vec4 value = sp_decode(stream, fields, base);
    uint components = sp_word(stream.description, sp_at_meaning) >> 8u;
    return vec4(value.x, components > 1u ? value.y : 0.0f, components > 2u ? value.z : 0.0f, components > 3u ? value.w : 1.0f);
}

// A storage type reads past every earlier attribute.
SP_FN uvec4 sp_fields_of(SpPrimitive primitive, SpCluster cluster, uint vertex, SpVertex at, uint index) {
    uvec4 fields = uvec4(0u);
    uint cursor = 0u;
    for (uint i = sp_stream_at(primitive, 1u).type != 0u ? 0u : index; i <= index; ++i) {
        fields = sp_next_fields(primitive, sp_stream_at(primitive, 2u + i), cluster, vertex, at, cursor);
    }
    return fields;
}

// The value of the attribute that another needs, or zeros.
SP_FN vec4 sp_base_of(SpPrimitive primitive, SpStreamAt stream, SpCluster cluster, uint vertex, SpVertex at) {
    uint base = sp_word(stream.description, sp_at_base);
    if (base == 0u) {
        return vec4(0.0f);
    }
    return sp_decode(sp_stream_at(primitive, 1u + base), sp_fields_of(primitive, cluster, vertex, at, base - 1u), vec4(0.0f));
}

// Any attribute, by its place among the primitive's.
SP_FN vec4 sp_attribute(SpPrimitive primitive, SpCluster cluster, uint vertex, uint index) {
    SpVertex at = sp_cluster_vertex(primitive, cluster, vertex);
    SpStreamAt stream = sp_stream_at(primitive, 2u + index);
    return sp_value_of(stream, sp_fields_of(primitive, cluster, vertex, at, index), sp_base_of(primitive, stream, cluster, vertex, at));
}

// What the primitive lacks is zero, but for the colour, which is white.
struct SpWholeVertex {
    uint present; // SP_NORMAL and so on
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 texcoord_0;
    vec2 texcoord_1;
    vec4 color;
    uvec4 joints;
    vec4 weights;
};

SP_FN void sp_set_member(SP_INOUT(SpWholeVertex) whole, uint role, vec4 value) {
    whole.present |= role;
    whole.position = role == SP_POSITION ? vec3(value) : whole.position;
    whole.normal = role == SP_NORMAL ? vec3(value) : whole.normal;
    whole.tangent = role == SP_TANGENT ? value : whole.tangent;
    whole.texcoord_0 = role == SP_TEXCOORD_0 ? vec2(value) : whole.texcoord_0;
    whole.texcoord_1 = role == SP_TEXCOORD_1 ? vec2(value) : whole.texcoord_1;
    whole.color = role == SP_COLOR_0 ? value : whole.color;
    whole.joints = role == SP_JOINTS_0 ? uvec4(value) : whole.joints;
    whole.weights = role == SP_WEIGHTS_0 ? value : whole.weights;
}

// Decodes those of the `wanted` roles that the primitive has, and always the position.
SP_FN SpWholeVertex sp_vertex(SpPrimitive primitive, SpCluster cluster, uint vertex, uint wanted) {
    SpVertex at = sp_cluster_vertex(primitive, cluster, vertex);
    SpWholeVertex whole;
    whole.present = SP_POSITION;
    whole.position = at.position;
    whole.normal = vec3(0.0f);
    whole.tangent = vec4(0.0f);
    whole.texcoord_0 = vec2(0.0f);
    whole.texcoord_1 = vec2(0.0f);
    whole.color = vec4(1.0f);
    whole.joints = uvec4(0u);
    whole.weights = vec4(0.0f);

    uint left = (wanted | SP_POSITION) & sp_word(primitive.start, sp_at_roles);
    uint cursor = 0u;
    uint normal_at = 0u;
    for (uint i = 0u; left != 0u; ++i) {
        SpStreamAt stream = sp_stream_at(primitive, 2u + i);
        uvec4 fields = sp_next_fields(primitive, stream, cluster, vertex, at, cursor);
        uint role = sp_word(stream.description, sp_at_meaning) & left;
        if (role != 0u) {
            vec4 base = vec4(whole.normal, 0.0f);
            if (sp_word(stream.description, sp_at_base) != normal_at) {
                base = sp_base_of(primitive, stream, cluster, vertex, at);
            }
            sp_set_member(whole, role, sp_value_of(stream, fields, base));
            normal_at = role == SP_NORMAL ? i + 1u : normal_at;
            left &= ~role;
        }
    }
    return whole;
}
