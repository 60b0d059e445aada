// scenepress.half/1, scenepress.fixed/1 and scenepress.grid/1.
#include "attribute_type.hpp"

#include <scenepress/types/uv.hpp>

namespace sp::glsl {
#include <scenepress/fixed.glsl>
#include <scenepress/grid.glsl>
#include <scenepress/half.glsl>
} // namespace sp::glsl

namespace sp::types {
namespace {

sp_layout sixteen_bit_layout(const sp_params& params) {
    const uint32_t components = params.words[0];
    if (components < 1 || components > SP_MAX_FIELDS) {
        throw Error("there must be from 1 to 4 components, not " + std::to_string(components));
    }
    sp_layout layout{components * 2, {SP_FLOAT, components, 0, 1}, components};
    for (uint32_t c = 0; c < components; ++c) {
        layout.fields[c] = {c * 16, 16};
    }
    return layout;
}

sp_layout grid_layout(const sp_params& params) {
    sp_layout layout = sixteen_bit_layout(params);
    const GridParams grid = GridParams::of(params);
    uint32_t offset = 0;
    for (uint32_t c = 0; c < grid.components; ++c) {
        const GridAxis& axis = grid.axes[c];
        if (axis.width < 1 || axis.width > 32) {
            throw Error("a grid's field must have from 1 to 32 bits, not " + std::to_string(axis.width));
        }
        if (axis.exponent < GridAxis::min_exponent || axis.exponent > GridAxis::max_exponent) {
            throw Error("a grid's exponent must be from -126 to 96, not " + std::to_string(axis.exponent));
        }
        layout.fields[c] = {offset, axis.width};
        offset += axis.width;
    }
    layout.stride = grid.stride();
    return layout;
}

} // namespace

constinit const sp_attribute_type half_type =
    make_attribute_type<sixteen_bit_layout, glsl::sp_half>(SP_HALF, "sp_half");
constinit const sp_attribute_type fixed_type =
    make_attribute_type<sixteen_bit_layout, glsl::sp_fixed>(SP_FIXED, "sp_fixed");
constinit const sp_attribute_type grid_type =
    make_attribute_type<grid_layout, glsl::sp_grid>(SP_GRID, "sp_grid");

} // namespace sp::types
