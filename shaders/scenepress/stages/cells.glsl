// Finds triangles that cover no pixel. The rows and columns of pixel centers cut the screen into cells, and a
// triangle that lies within one row or one column of cells holds no center.
#include "frame.glsl"

const uint SP_ON_EDGE = 0x8000u;

// 16 bits for each axis: the cell's number, or SP_ON_EDGE where rounding could put the vertex on either side.
uint sp_cell(vec4 clip) {
    vec2 place = clamp(sp_to_pixels(clip.xy / clip.w) + 0.5, vec2(0.5), frame.size + 0.5);
    bvec2 inside = lessThan(abs(fract(place) - 0.5), vec2(clip.w > 0.0 ? 0.5 - 2.0 * frame.snap : 0.0));
    uvec2 cell = mix(uvec2(SP_ON_EDGE), uvec2(place), inside);
    return cell.x | cell.y << 16u;
}

bool sp_misses_pixels(uint a, uint b, uint c) {
    uint crossed = (a ^ b) | (a ^ c) | (a & (SP_ON_EDGE | SP_ON_EDGE << 16u));
    return (crossed & 0xffffu) == 0u || crossed <= 0xffffu;
}
