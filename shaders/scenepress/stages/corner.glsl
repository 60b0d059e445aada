// From a vertex's streams to its place in the world: decoding, morphing, skinning, the application's
// deformation and the instance's transform.
#include "frame.glsl"
#include "streams.glsl"

struct SpCorner {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 color;
    vec2 uv[max(SP_UV_SETS, 1)];
    uint material;
};

// Defines sp_deform.
#include "deform.glsl"

struct SpJoint {
    vec4 rows[3];
};

SP_ARRAY(SpJoints, SpJoint, 16);

void sp_morph(inout mat3 deltas, SpStreams streams, uint stream, SpInstance instance, vec3 delta) {
    delta *= SpFloats(frame.weights).at[instance.data.z + streams.at[stream].target];
    uint moves = streams.at[stream].moves;
    deltas += outerProduct(delta, vec3(equal(uvec3(moves), uvec3(0u, 1u, 2u))));
}

void sp_transform(inout SpCorner corner, vec4 rows[3], float handedness) {
    mat3 linear = sp_linear(rows);
    corner.position = linear * corner.position + sp_translation(rows);
    corner.normal = sp_cofactors(linear) * corner.normal * handedness;
    corner.tangent = vec4(linear * corner.tangent.xyz, corner.tangent.w * handedness);
}

#if SP_JOINT_SETS > 0
void sp_skin(inout SpCorner corner, SpInstance instance, vec4 joints[SP_JOINT_SETS], vec4 weights[SP_JOINT_SETS]) {
    vec4 rows[3] = vec4[](vec4(0.0), vec4(0.0), vec4(0.0));
    [[unroll]] for (uint i = 0u; i < SP_JOINT_SETS * 4u; ++i) {
        // A file may name a joint that its skin lacks.
        uint index = min(uint(joints[i / 4u][i % 4u]), instance.data.y - 1u);
        SpJoint joint = SpJoints(frame.joints).at[instance.data.x + index];
        [[unroll]] for (uint row = 0u; row < 3u; ++row) {
            rows[row] += joint.rows[row] * weights[i / 4u][i % 4u];
        }
    }
    sp_transform(corner, rows, determinant(sp_linear(rows)) < 0.0 ? -1.0 : 1.0);
}
#endif

// In the mesh's own space.
SpCorner sp_mesh_corner(SpStreams streams, SpCluster cluster, uint vertex, SpVertex at, SpInstance instance,
                        uint material) {
    SpCorner corner;
    corner.position = at.position;
    corner.normal = vec3(0.0);
    corner.tangent = vec4(0.0);
    corner.color = vec4(1.0);
    [[unroll]] for (uint i = 0u; i < corner.uv.length(); ++i) {
        corner.uv[i] = vec2(0.0);
    }
    corner.material = material;
    mat3 deltas = mat3(0.0);
    vec4 joints[max(SP_JOINT_SETS, 1)];
    vec4 weights[max(SP_JOINT_SETS, 1)];

    SP_READ_ATTRIBUTES

#if SP_MORPHED
    corner.position += deltas[0];
    corner.normal += deltas[1];
    corner.tangent.xyz += deltas[2];
#endif
#if SP_JOINT_SETS > 0
    if (instance.data.y > 0u) {
        sp_skin(corner, instance, joints, weights);
    }
#endif
    return corner;
}

SpCorner sp_place(SpCorner corner, SpInstance instance, uint flags) {
    sp_deform(corner, instance.data);
    sp_transform(corner, instance.rows, (flags & SP_MIRRORED) != 0u ? -1.0 : 1.0);
    return corner;
}

// A caller that uses only the position pays only for that: the compiler drops the rest.
SpCorner sp_corner(SpStreams streams, SpCluster cluster, uint vertex, SpVertex at, SpInstance instance,
                   uint material, uint flags) {
    return sp_place(sp_mesh_corner(streams, cluster, vertex, at, instance, material), instance, flags);
}

// Keeps a zero vector from becoming NaN.
vec3 sp_unit(vec3 direction) {
    return direction * inversesqrt(max(dot(direction, direction), 1e-37));
}

// For the view of levels of detail.
uint sp_level = 0u;

// For the view of meshlets, in which each has a colour of its own.
uint sp_cluster_number(uint index, uint instance) {
    return index + instance * 7919u;
}

vec4 sp_clip_position(SpCorner corner) {
    vec4 clip = frame.to_clip * vec4(corner.position, 1.0);
#if SP_CUT_OUT
    // Decals lie just over other surfaces, and rounding can put both in one plane. This is about the
    // rasterizer's own error on a slope, and within culling's margin.
    clip.z *= 1.0 + 2e-6 * frame.eye.w;
#endif
    return clip;
}
