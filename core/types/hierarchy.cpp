// scenepress.hierarchy/1. Its elements refer to each other, so the scene's `validate` checks them together.
#include "attribute_type.hpp"

#include <scenepress/types/hierarchy.hpp>

namespace sp::glsl {
#include <scenepress/hierarchy.glsl>
}

namespace sp::types {
namespace {

sp_layout hierarchy_layout(const sp_params&) {
    return {sizeof(hierarchy::Part), {SP_FLOAT, 1, 0, 1}, 1, {{offsetof(hierarchy::Part, error) * 8, 32}}};
}

} // namespace

constinit const sp_attribute_type hierarchy_type =
    make_attribute_type<hierarchy_layout, glsl::sp_hierarchy>(SP_HIERARCHY_TYPE, "sp_hierarchy");

} // namespace sp::types
