// scenepress.hierarchy/1: its one field is a part's error. types/hierarchy.hpp has the whole element.
#ifndef SP_HIERARCHY_GLSL
#define SP_HIERARCHY_GLSL

SP_FN vec4 sp_hierarchy(uvec4 fields, SP_IN(SpParams), vec4) {
    return uintBitsToFloat(fields);
}

#endif
