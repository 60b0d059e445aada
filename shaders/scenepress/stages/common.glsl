// The start of every stage.
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#define SP_PADDED
#include "decoder.glsl"
#include "records.glsl"

#define SP_ARRAY(Name, Type, alignment) \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) restrict readonly buffer Name { Type at[]; }
#define SP_WRITABLE(Name, Type, alignment) \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) buffer Name { Type at[]; }

SP_ARRAY(SpStreams, SpStream, 16);
SP_WRITABLE(SpWords, uint, 4);
SP_WRITABLE(SpFloats, float, 4);

// Dispatches are two-dimensional, as a dimension may stop at 65,535.
#define SP_WORKGROUP (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)

// At least so many workgroups.
uvec3 sp_grid(uint count) {
    uint rows = count / 65535u + 1u;
    return uvec3((count + rows - 1u) / rows, rows, 1u);
}
