// The node that writes the type.
#include "rgb565.hpp"

#include <scenepress/sdk.hpp>

#include <cmath>

namespace {

/// Half a step of the coarsest field, and a float's rounding.
constexpr double bound = 0.5 / 31 + 1e-7;

void encode(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    if (!primitive.has("COLOR_0")) {
        return;
    }
    const sp::View<float> colors = primitive.read<float>("COLOR_0");
    const auto in_range = [](float value) { return value >= 0 && value <= 1; };
    if (primitive.layout("COLOR_0").format.components != 3 ||
        !std::all_of(colors.begin(), colors.end(), in_range)) {
        call.note("primitives keep colours that have alpha or lie outside 0 to 1");
        return;
    }
    double error = 0;
    const auto nearest = [&](double value, int steps) {
        const long code = std::lround(value * steps);
        error = std::max(error, std::abs(static_cast<double>(code) / steps - value));
        return code;
    };
    const sp::Array<uint16_t> words(colors.size() / 3);
    for (size_t i = 0; i < words.size(); ++i) {
        const float* rgb = &colors[3 * i];
        words[i] =
            static_cast<uint16_t>(nearest(rgb[0], 31) << 11 | nearest(rgb[1], 63) << 5 | nearest(rgb[2], 31));
    }
    primitive.set({.name = "COLOR_0",
                   .type = rgb565_id,
                   .count = words.size(),
                   .buffer = words.buffer(),
                   .bound = bound});
    call.measure("COLOR_0", error, bound, "colour");
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(sp::Node{
        .name = "rgb565",
        .doc = "Stores RGB vertex colours in 16 bits.",
        .flags = SP_NODE_KEEPS_POSITIONS,
        .forbids = "packed",
        .produces = "rgb565",
        .run_primitive = encode,
    });
}
