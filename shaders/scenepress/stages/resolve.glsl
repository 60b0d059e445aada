// Stands in for fragment.glsl: finds a pixel's triangle in the visibility image, decodes its three corners and
// interpolates them. After Burns and Hunt, "The Visibility Buffer", 2013.
#include "corner.glsl"

layout(set = 0, binding = 4) uniform usampler2D sp_ids;

#define flat
struct SpVaryings {
#include "varyings.glsl"
} inputs;
#undef flat

SpCorner sp_corners[3];
vec3 sp_weights;
mat2x3 sp_weight_slopes;
bool sp_front_facing;

#define SP_FRONT_FACING sp_front_facing
#define SP_MIX(member, by) (sp_corners[0].member * by.x + sp_corners[1].member * by.y + sp_corners[2].member * by.z)

// With the pixel as the origin, a corner's weight is in proportion to the cross product of the other two.
void sp_find_weights() {
    vec2 pixel = gl_FragCoord.xy / frame.size * 2.0 - 1.0;
    vec3 x, y, w;
    [[unroll]] for (uint i = 0u; i < 3u; ++i) {
        vec4 clip = sp_clip_position(sp_corners[i]);
        x[i] = clip.x - pixel.x * clip.w;
        y[i] = clip.y - pixel.y * clip.w;
        w[i] = clip.w;
    }
    vec3 areas = cross(x, y);
    float total = dot(areas, vec3(1.0));
    float scale = abs(total) > 1e-36 ? 1.0 / total : 0.0;
    // The rasterizer rounds corners, so a pixel may lie just outside its triangle.
    sp_weights = max(areas * scale, 1e-20);
    sp_weights /= dot(sp_weights, vec3(1.0));
    mat2x3 slopes = mat2x3(cross(y, w) / frame.size.x, cross(w, x) / frame.size.y) * (2.0 * scale);
    sp_weight_slopes = slopes - outerProduct(sp_weights, vec3(1.0) * slopes);
}

void sp_resolve(uvec2 id) {
    SpDraw draw;
    SpTask task = sp_task(id.x / SP_LANES, draw);
    uint flags = SpBuckets(frame.buckets).at[draw.bucket].flags;
    uint index = task.group * SP_LANES + id.x % SP_LANES;
    SpStreams streams = SpStreams(draw.streams);
    SpCluster cluster = sp_cluster_at(streams, index);
    SpInstance instance = sp_instance(task.instance, flags);
    [[unroll]] for (uint i = 0u; i < 3u; ++i) {
        uint vertex = id.y >> (8u * i) & 255u;
        sp_corners[i] = sp_corner(streams, cluster, vertex, sp_vertex_at(streams, cluster, vertex), instance,
                                  draw.material, flags);
        sp_corners[i].normal = sp_unit(sp_corners[i].normal);
        sp_corners[i].tangent.xyz = sp_unit(sp_corners[i].tangent.xyz);
    }
    sp_front_facing = (id.y & SP_ID_FRONT) != 0u;
    sp_find_weights();

    inputs.material = draw.material;
#if SP_VIEW == SP_VIEW_MESHLETS
    inputs.cluster = sp_cluster_number(index, task.instance);
#elif SP_VIEW == SP_VIEW_LEVELS
    inputs.cluster = 0u;
#endif
#if SP_NORMALS
    inputs.normal = SP_MIX(normal, sp_weights);
#endif
#if SP_TANGENTS
    inputs.tangent = SP_MIX(tangent, sp_weights);
#endif
#if SP_COLORS
    inputs.color = SP_MIX(color, sp_weights);
#endif
#if SP_UV_SETS > 0
    [[unroll]] for (uint i = 0u; i < SP_UV_SETS; ++i) {
        inputs.uv[i] = SP_MIX(uv[i], sp_weights);
    }
#endif
}

void sp_begin_fragment() {
    uvec2 id = texelFetch(sp_ids, ivec2(min(gl_FragCoord.xy, frame.size - 1.0)), 0).xy;
    // On lavapipe, a discarded lane goes on loading.
    inputs.material = 0u;
    if (id.x / SP_LANES >= pass.first_task && id.x / SP_LANES < pass.end_task) {
        sp_resolve(id);
    } else {
        discard;
    }
}

vec3 sp_position() {
    return SP_MIX(position, sp_weights);
}

// The weights' slopes sum to 0, so differences of corners give the same with less rounding.
mat2x3 sp_position_slopes() {
    vec3 first = sp_corners[0].position;
    return mat3(vec3(0.0), sp_corners[1].position - first, sp_corners[2].position - first) * sp_weight_slopes;
}

mat2 sp_uv_slopes(uint set) {
    vec2 first = sp_corners[0].uv[set];
    return mat3x2(vec2(0.0), sp_corners[1].uv[set] - first, sp_corners[2].uv[set] - first) * sp_weight_slopes;
}

#define SP_TEXTURE(image, uv, slopes) textureGrad(image, uv, slopes[0], slopes[1])
