#include "../common/primitives.hpp"
#include "../common/uv_sets.hpp"
#include "findings.hpp"

#include <scenepress/sdk.hpp>

namespace {

std::optional<sp::Scene> run(const sp::Call& call, std::span<const sp::SceneView> inputs) {
    const sp::SceneView& subject = inputs[0];
    const sp::SceneView& reference = inputs[1];
    if (subject.primitive_count() != reference.primitive_count()) {
        throw sp::Error("the scene has " + std::to_string(subject.primitive_count()) +
                        " primitives, but its original has " + std::to_string(reference.primitive_count()));
    }
    std::vector<verify::Comparison> comparisons(subject.primitive_count());
    common::for_each_primitive(subject, [&](size_t i) {
        if (call.selected(subject, i)) {
            comparisons[i] =
                verify::compare(subject.primitive(i), reference.primitive(i),
                                {call.integer("position_bits"), call.number("normal"), call.number("tangent"),
                                 call.number("uv"), call.flag("handedness"),
                                 [&](uint32_t set) { return common::uv_scale(reference, i, set); }});
        }
    });
    verify::report(call, subject, comparisons);
    return std::nullopt;
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "verify",
        .doc = "Measures a scene's errors against the imported scene, or a second input, and fails past "
               "their bounds. "
               "Encoded geometry states its own bounds; the parameters are those for plain geometry.",
        .params = {sp::integer("position_bits", "16", 2, 24,
                               "Positions may be off as on a DGF grid of this many bits."),
                   sp::number("normal", "0.25", 0, 180, "The bound for normals, in degrees."),
                   sp::number("tangent", "0.4", 0, 180, "The bound for tangents, in degrees."),
                   sp::number("uv", "0.000030517578125", 0, 1,
                              "The bound for UVs, after the texture transform."),
                   sp::flag("handedness", "true", "Tangents, plain or encoded, must keep their handedness.")},
        .flags = SP_NODE_COMPARES | SP_NODE_KEEPS_POSITIONS,
        .max_inputs = 2,
        .run_scene = run,
    });
}
