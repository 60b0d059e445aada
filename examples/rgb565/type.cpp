// An accessor type: its layout, and one decoder for both CPU and GPU.
#include "rgb565.hpp"

#include <scenepress/sdk.hpp>
#include <scenepress/sdk/glsl.hpp>

namespace sp::glsl {
#include "rgb565.glsl"
}

namespace {

const char source[] = {
#include "rgb565.glsl.inc"
};

sp_layout layout(const sp_params& params) {
    if (std::count(params.words, params.words + SP_PARAM_WORDS, 0U) != SP_PARAM_WORDS) {
        throw sp::Error("it has no parameters");
    }
    return {
        .stride = 2, .format = {SP_FLOAT, 3, 0, 1}, .field_count = 3, .fields = {{11, 5}, {5, 6}, {0, 5}}};
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(
        sp::glsl::attribute_type<layout, sp::glsl::example_rgb565>(rgb565_id, source, "example_rgb565"));
}
