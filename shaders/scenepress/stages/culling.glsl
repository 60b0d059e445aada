// Conservative tests of whether geometry can change a pixel. Depth is 1 at the near plane and 0 at the far one.
#include "frame.glsl"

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

float sp_greatest(SpClipBox box, vec4 plane) {
    return dot(plane, box.center) + abs(dot(plane, box.x)) + abs(dot(plane, box.y)) + abs(dot(plane, box.z));
}

bool sp_outside_view(SpClipBox box) {
    return sp_greatest(box, vec4(1, 0, 0, 1)) < 0.0 || sp_greatest(box, vec4(-1, 0, 0, 1)) < 0.0 ||
           sp_greatest(box, vec4(0, 1, 0, 1)) < 0.0 || sp_greatest(box, vec4(0, -1, 0, 1)) < 0.0 ||
           sp_greatest(box, vec4(0, 0, 1, 0)) < 0.0 || sp_greatest(box, vec4(0, 0, -1, 1)) < 0.0;
}

vec2 sp_to_pixels(vec2 device_coordinates) {
    return (device_coordinates * 0.5 + 0.5) * frame.size;
}

// The first and last pixels whose centers a rectangle may cover.
vec4 sp_covered_pixels(vec2 low, vec2 high) {
    return vec4(ceil(low - (0.5 + frame.snap)), floor(high - (0.5 - frame.snap)));
}

// The farthest depth in a rectangle of pixels. A texel of level n stands for 2^(n+1) pixels each way.
float sp_farthest_depth(uvec2 first, uvec2 last) {
    uvec2 span = last - first;
    // The finest level at which the rectangle meets at most three texels each way.
    uint level = uint(max(findMSB(max(span.x, span.y)) - 1, 0));
    uvec4 shape = frame.levels[level];
    first >>= level + 1u;
    last >>= level + 1u;
    float depth = 1.0;
    [[unroll]] for (uint y = 0u; y < 3u; ++y) {
        uint row = shape.x + min(first.y + y, last.y) * shape.y;
        [[unroll]] for (uint x = 0u; x < 3u; ++x) {
            depth = min(depth, SpFloats(frame.pyramid).at[row + min(first.x + x, last.x)]);
        }
    }
    return depth;
}

bool sp_occluded(SpClipBox box) {
    if (!(sp_greatest(box, vec4(0, 0, 1, -1)) < 0.0)) {
        return false; // it reaches the near plane
    }
    vec2 low = vec2(3e38);
    vec3 high = vec3(-3e38);
    [[unroll]] for (uint i = 0u; i < 8u; ++i) {
        vec4 corner = box.center + ((i & 1u) != 0u ? box.x : -box.x) + ((i & 2u) != 0u ? box.y : -box.y) +
                      ((i & 4u) != 0u ? box.z : -box.z);
        vec3 projected = corner.xyz * (1.0 / corner.w);
        low = min(low, projected.xy);
        high = max(high, projected);
    }
    vec4 pixels = sp_covered_pixels(sp_to_pixels(low), sp_to_pixels(high.xy));
    pixels = vec4(max(pixels.xy, 0.0), min(pixels.zw, frame.size - 1.0));
    if (pixels.x > pixels.z || pixels.y > pixels.w) {
        return true;
    }
    return high.z * 1.0001 < sp_farthest_depth(uvec2(pixels.xy), uvec2(pixels.zw));
}

bool sp_box_hidden(SpInstance instance, vec3 center, vec3 extent) {
    SpClipBox box = sp_clip_box(instance, center, extent);
    return sp_outside_view(box) || (sp_pass_has(SP_TEST_DEPTH) && sp_occluded(box));
}

// Tested in the mesh's own space, where it holds for any scale. A singular transform culls nothing.
bool sp_faces_away(SpInstance instance, SpBounds bounds) {
    vec3 eye = inverse(sp_linear(instance.rows)) * (frame.eye.xyz - sp_translation(instance.rows) * frame.eye.w);
    vec3 to_center = bounds.center * frame.eye.w - eye;
    return bounds.cone_cutoff < 1.0 &&
           dot(to_center, bounds.cone_axis) > bounds.cone_cutoff * length(to_center) + bounds.radius * frame.eye.w;
}

// Takes corners in pixels. `front` is 1 or -1 for the winding that is drawn, and 0 for both.
bool sp_triangle_hidden(vec2 a, vec2 b, vec2 c, float front) {
    vec4 pixels = sp_covered_pixels(min(a, min(b, c)), max(a, max(b, c)));
    vec2 ab = b - a;
    vec2 ac = c - a;
    // Snapping can turn a sliver over.
    float doubt = 2.0 * frame.snap * (abs(ab.x) + abs(ab.y) + abs(ac.x) + abs(ac.y) + 4.0 * frame.snap);
    return pixels.x > pixels.z || pixels.y > pixels.w || front * (ab.x * ac.y - ab.y * ac.x) > doubt;
}
