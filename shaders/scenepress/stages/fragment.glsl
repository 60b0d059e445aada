// What the rasterizer knows of a fragment. resolve.glsl stands in for this file after a visibility pass.
#include "frame.glsl"

layout(location = 0) in Varyings {
#include "varyings.glsl"
}
inputs;

#define SP_FRONT_FACING gl_FrontFacing

void sp_begin_fragment() {}

// Relative to frame.origin.
vec3 sp_position() {
    vec4 position = frame.from_clip * vec4(gl_FragCoord.xy / frame.size * 2.0 - 1.0, gl_FragCoord.z, 1.0);
    return position.xyz / position.w;
}

// The columns of slopes are the changes to the next pixel across and down.
mat2x3 sp_position_slopes() {
    return mat2x3(dFdx(sp_position()), dFdy(sp_position()));
}

#if SP_UV_SETS > 0
mat2 sp_uv_slopes(uint set) {
    return mat2(dFdx(inputs.uv[set]), dFdy(inputs.uv[set]));
}
#endif

#define SP_TEXTURE(image, uv, slopes) texture(image, uv)
