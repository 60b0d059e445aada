#include "attribute_type.hpp"
#include "formats.hpp"

namespace sp::glsl {
#include <scenepress/plain.glsl>
}

namespace sp::types {

namespace {

sp_layout plain_layout(const sp_params& params) {
    const sp_format format{params.words[0], params.words[1], params.words[2], params.words[3]};
    const uint32_t size = component_size(format.component_type);
    if (size == 0 || format.component_type == SP_HALF_FLOAT) {
        throw Error("there is no component type " + std::to_string(format.component_type));
    }
    const bool is_vector = format.columns == 1 && format.components >= 1 && format.components <= 4;
    const bool is_matrix =
        format.columns >= 2 && format.columns <= 4 && format.components == format.columns * format.columns;
    if (!is_vector && !is_matrix) {
        throw Error("elements of " + std::to_string(format.components) + " components in " +
                    std::to_string(format.columns) + " columns are not possible");
    }
    sp_layout result{size * format.components, format, is_vector ? format.components : 0};
    for (uint32_t f = 0; f < result.field_count; ++f) {
        result.fields[f] = {f * size * 8, size * 8};
    }
    return result;
}

} // namespace

constinit const sp_attribute_type plain_type =
    make_attribute_type<plain_layout, glsl::sp_plain>(SP_PLAIN, "sp_plain");

} // namespace sp::types
