// scenepress.hierarchy/1. Its elements refer to each other, so the scene's `validate` checks them together.
#include <scenepress/sdk.hpp>
#include <scenepress/sdk/glsl.hpp>
#include <scenepress/types/hierarchy.hpp>

namespace sp::glsl {
#include <scenepress/hierarchy.glsl>
}

namespace sp::types {
namespace {

constexpr char hierarchy_source[] = {
#include "hierarchy.glsl.inc"
};

sp_layout hierarchy_layout(const sp_params&) {
    return {sizeof(hierarchy::Part), {SP_FLOAT, 1, 0, 1}, 1, {{offsetof(hierarchy::Part, error) * 8, 32}}};
}

} // namespace

void add_hierarchy(Plugin& plugin) {
    plugin.add(glsl::attribute_type<hierarchy_layout, glsl::sp_hierarchy>(SP_HIERARCHY_TYPE, hierarchy_source,
                                                                          "sp_hierarchy"));
}

} // namespace sp::types
