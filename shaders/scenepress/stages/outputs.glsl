// Writes a corner's varyings, from a vertex shader or a mesh shader.
#include "corner.glsl"
#include "position.glsl"

layout(location = 0) out Varyings {
#include "varyings.glsl"
}
#ifdef SP_VERTEX_STAGE
outputs;
#define SP_OUTPUT outputs
#else
outputs[];
#define SP_OUTPUT outputs[slot]
#endif

void sp_write_varyings(uint slot, SpCorner corner, uint instance, uint cluster) {
    SP_OUTPUT.material = corner.material;
#if SP_INSTANCE_ID
    SP_OUTPUT.instance = instance;
#endif
#if SP_VIEW == SP_VIEW_MESHLETS
    SP_OUTPUT.cluster = cluster;
#elif SP_VIEW == SP_VIEW_LEVELS
    SP_OUTPUT.cluster = sp_level;
#endif
#if SP_NORMALS
    SP_OUTPUT.normal = sp_unit(corner.normal);
#endif
#if SP_TANGENTS
    SP_OUTPUT.tangent = vec4(sp_unit(corner.tangent.xyz), corner.tangent.w);
#endif
#if SP_COLORS
    SP_OUTPUT.color = corner.color;
#endif
#if SP_UV_SETS > 0
    [[unroll]] for (uint i = 0u; i < SP_UV_SETS; ++i) {
        SP_OUTPUT.uv[i] = corner.uv[i];
    }
#endif
}
