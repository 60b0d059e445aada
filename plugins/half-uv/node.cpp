#include "../common/uv_sets.hpp"
#include "encode.hpp"

#include <scenepress/sdk.hpp>

namespace {

/// Whether the input is integers on a grid that is no finer than the one that would replace it.
bool is_coarse_already(const sp_format& format, double max_error) {
    const bool is_byte = format.component_type == SP_INT8 || format.component_type == SP_UINT8;
    const int exponent = !format.normalized ? 0 : is_byte ? -8 : -16;
    return format.component_type != SP_FLOAT && exponent >= half_uv::step_exponent(max_error);
}

std::optional<half_uv::Encoded> encode(const sp::Call& call, const half_uv::Encoder& encoder,
                                       const sp_layout& input, double max_error) {
    const std::string format = call.text("format");
    if (format == "auto") {
        return is_coarse_already(input.format, max_error) ? std::nullopt
                                                          : encoder.smallest(max_error, input.stride);
    }
    auto result = format == "half" ? encoder.half() : encoder.fixed();
    if (!result && format == "fixed-or-half") {
        result = encoder.half();
    }
    if (!result) {
        call.note("UV sets are out of range for `format: " + format +
                  "` and stay as they were; `auto` has wider encodings");
    } else if (result->error > max_error) {
        call.warn("UV sets are past `max_error` in `format: " + format + "`; `auto` keeps within it");
    }
    return result;
}

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    for (const sp::Stream& input : primitive.streams()) {
        const auto set = common::uv_set(input.name);
        if (!set || !input.is_plain() || !primitive.is_triangles()) {
            continue;
        }
        const auto uvs = primitive.read<glm::vec2>(input.name);
        const double scale = common::uv_scale(call.scene, call.index, *set);
        if (const auto result = encode(call, half_uv::Encoder(uvs), primitive.layout(input.name),
                                       call.number("max_error") / scale)) {
            call.measure(input.name, result->error * scale, result->bound * scale, "UV");
            primitive.set({input.name, result->type, result->params, uvs.size(), result->buffer, 0,
                           input.bound + result->bound});
        }
    }
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "half-uv",
        .doc = "Stores every set of texture coordinates on a fixed grid or as half floats.",
        .params = {sp::choice("format", "auto", "auto,half,fixed,fixed-or-half",
                              "`auto` takes the smallest encoding that meets `max_error`. `fixed` holds [-2, "
                              "2) in steps of 2^-14."),
                   sp::number("max_error", "0.000030517578125", 1e-12, 0.5,
                              "The bound after the material's texture transform. The default is 2^-15, an "
                              "eighth of a texel at 4096.")},
        .flags = SP_NODE_KEEPS_POSITIONS,
        .forbids = "packed",
        .produces = "half-uv",
        .run_primitive = run,
    });
}
