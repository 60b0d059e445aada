// Conservative tests of whether geometry can change a pixel. Depth is 1 at the near plane and 0 at the far one.
#include "frame.glsl"

bool sp_can_cull(SpDraw draw) {
    return sp_pass_has(SP_TEST_VIEW) && draw.reach < SP_UNBOUNDED;
}

// Mirrored instances have buckets of their own, and hidden nodes have none.
bool sp_is_for_bucket(SpInstance instance, uint flags) {
    bool is_hidden = (flags & SP_APPLICATION_INSTANCES) == 0u && instance.data.w != 0u;
    return !is_hidden && (determinant(sp_linear(instance.rows)) < 0.0) == ((flags & SP_MIRRORED) != 0u);
}

// A box in clip space: its center and the three vectors from there to its faces.
struct SpClipBox {
    vec4 center;
    vec4 x, y, z;
};

SpClipBox sp_clip_box(SpInstance instance, vec3 center, vec3 extent) {
    mat3 linear = sp_linear(instance.rows);
    // Covers the rounding of transformed vertices.
    extent += (extent + abs(center)) * 4e-7;
    return SpClipBox(frame.to_clip * vec4(linear * center + sp_translation(instance.rows), 1.0),
                     frame.to_clip * vec4(linear[0] * extent.x, 0.0),
                     frame.to_clip * vec4(linear[1] * extent.y, 0.0),
                     frame.to_clip * vec4(linear[2] * extent.z, 0.0));
}

// The greatest value in the box of a sum or difference of two clip coordinates.
#define SP_GREATEST(a, op, b) \
    (box.center.a op box.center.b + abs(box.x.a op box.x.b) + abs(box.y.a op box.y.b) + abs(box.z.a op box.z.b))

bool sp_outside_view(SpClipBox box) {
    return SP_GREATEST(w, +, x) < 0.0 || SP_GREATEST(w, -, x) < 0.0 || SP_GREATEST(w, +, y) < 0.0 ||
           SP_GREATEST(w, -, y) < 0.0 || SP_GREATEST(w, -, z) < 0.0 || SP_GREATEST(z, +, z) < 0.0;
}

// The first and last pixels whose centers a rectangle may cover.
vec4 sp_covered_pixels(vec2 low, vec2 high) {
    return vec4(ceil(low - (0.5 + frame.snap)), floor(high - (0.5 - frame.snap)));
}

// The most texels of the depth pyramid, each way, that one test reads.
const uint SP_WINDOW = 6u;

// Whether a rectangle of pixels is all nearer than `depth`. A texel of level n stands for 2^n pixels each way.
bool sp_is_covered(uvec2 first, uvec2 last, float depth) {
    uint span = max(last.x - first.x, last.y - first.y);
    uint level = uint(findMSB((max(span, 1u) - 1u) / (SP_WINDOW - 1u)) + 1);
    uvec4 shape = frame.levels[level];
    first >>= level;
    last >>= level;
    float farthest = 1.0;
    for (uint y = first.y; y <= last.y && depth < farthest; ++y) {
        [[unroll]] for (uint x = 0u; x < SP_WINDOW; ++x) {
            farthest = min(farthest, SpFloats(frame.pyramid).at[shape.x + y * shape.y + min(first.x + x, last.x)]);
        }
    }
    return depth < farthest;
}

// A box that reaches the near plane has no bounds on screen.
bool sp_can_project(SpClipBox box) {
    return SP_GREATEST(z, -, w) < 0.0;
}

// How far, in device coordinates, the box reaches from its center's projection.
vec3 sp_projected_reach(SpClipBox box) {
    // A point p projects (p.xyz - middle * p.w) / p.w away from the middle, and that numerator is linear.
    vec3 middle = box.center.xyz / box.center.w;
    return (abs(box.x.xyz - middle * box.x.w) + abs(box.y.xyz - middle * box.y.w) + abs(box.z.xyz - middle * box.z.w)) /
           max(box.center.w - abs(box.x.w) - abs(box.y.w) - abs(box.z.w), 1e-30);
}

// Tested against the depth pyramid.
bool sp_is_occluded(SpClipBox box) {
    if (!sp_can_project(box)) {
        return false;
    }
    vec3 middle = box.center.xyz / box.center.w;
    vec3 reach = sp_projected_reach(box);
    float nearest = (middle.z + reach.z) * 1.0001;
    vec4 pixels = sp_covered_pixels(sp_to_pixels(middle.xy - reach.xy), sp_to_pixels(middle.xy + reach.xy));
    pixels = vec4(max(pixels.xy, 0.0), min(pixels.zw, frame.size - 1.0));
    return pixels.x > pixels.z || pixels.y > pixels.w || sp_is_covered(uvec2(pixels.xy), uvec2(pixels.zw), nearest);
}

// Tested in the mesh's own space, where it holds for any scale. A singular transform culls nothing.
bool sp_faces_away(SpInstance instance, SpBounds bounds) {
    vec3 eye = inverse(sp_linear(instance.rows)) * (frame.eye.xyz - sp_translation(instance.rows) * frame.eye.w);
    vec3 to_center = bounds.center * frame.eye.w - eye;
    return bounds.cone_cutoff < 1.0 &&
           dot(to_center, bounds.cone_axis) > bounds.cone_cutoff * length(to_center) + bounds.radius * frame.eye.w;
}

bool sp_box_hidden(SpClipBox box, bool test_depth) {
    return sp_outside_view(box) || (test_depth && sp_is_occluded(box));
}

bool sp_cluster_hidden(SpInstance instance, SpBounds bounds, SpDraw draw, uint flags, bool test_depth) {
    return ((flags & SP_DOUBLE_SIDED) == 0u && draw.reach == 0.0 && sp_faces_away(instance, bounds)) ||
           sp_box_hidden(sp_clip_box(instance, bounds.center, bounds.extent + draw.reach), test_depth);
}
