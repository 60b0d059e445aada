// Writes the visibility image: see SP_ID_FRONT.
#extension GL_EXT_mesh_shader : require

#include "common.glsl"

layout(location = 0) perprimitiveEXT flat in uvec2 triangle;
layout(location = 0) out uvec2 id;

void main() {
    id = uvec2(triangle.x, triangle.y | (gl_FrontFacing ? SP_ID_FRONT : 0u));
}
