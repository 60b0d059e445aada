// Wings are thin, so light from either side shows. Far cheaper than the runtime's full material model.
#include "surface.glsl"

void main() {
    vec4 color = texture(sp_images[nonuniformEXT(SP_MATERIAL.maps[SP_BASE_COLOR_MAP].image)], inputs.uv[0]);
    if (color.a < 0.5) {
        demote;
    }
    sp_write(color.rgb * (0.45 + 0.65 * abs(dot(inputs.normal, frame.light.xyz))), 1.0);
}
