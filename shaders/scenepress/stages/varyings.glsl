// What the geometry stages hand to the fragment shader: only what the material reads, as each output costs.
// Included as the members of a block.
flat uint material;
#if SP_INSTANCE_ID
flat uint instance;
#endif
#if SP_VIEW == SP_VIEW_MESHLETS || SP_VIEW == SP_VIEW_LEVELS
flat uint cluster; // or its level
#endif
#if SP_NORMALS
vec3 normal;
#endif
#if SP_TANGENTS
vec4 tangent;
#endif
#if SP_COLORS
vec4 color;
#endif
#if SP_UV_SETS > 0
vec2 uv[SP_UV_SETS];
#endif
