// Makes one level of the depth pyramid: a copy of the depth image, or the farthest of each four texels of the level below.
#include "frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 1) uniform sampler2D depth_image;

float below(uvec2 texel) {
    uvec4 shape = frame.levels[pass.level - 1u];
    texel = min(texel, shape.yz - 1u);
    return SpFloats(frame.pyramid).at[shape.x + texel.y * shape.y + texel.x];
}

float farthest(uvec2 corner) {
    return min(min(below(corner), below(corner + uvec2(1, 0))),
               min(below(corner + uvec2(0, 1)), below(corner + uvec2(1, 1))));
}

float depth_at(uvec2 texel) {
    float depth = texelFetch(depth_image, ivec2(texel), 0).x;
    // Near 1, floats are coarser than culling's margin allows for.
    return sp_pass_has(SP_FORWARD_DEPTH) ? 1.0 - depth - 1e-6 : depth;
}

void main() {
    uvec4 shape = frame.levels[pass.level];
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (all(lessThan(texel, shape.yz))) {
        SpFloats(frame.pyramid).at[shape.x + texel.y * shape.y + texel.x] =
            pass.level == 0u ? depth_at(texel) : farthest(texel * 2u);
    }
}
