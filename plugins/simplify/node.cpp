#include "../common/weld.hpp"
#include "reduce.hpp"

#include <scenepress/sdk.hpp>

namespace {

std::vector<simplify::Attribute> weighed_attributes(const sp::Call& call,
                                                    const sp::PrimitiveView& primitive) {
    constexpr std::array<std::pair<const char*, const char*>, 3> weights{
        {{"NORMAL", "normal_weight"}, {"TEXCOORD_", "uv_weight"}, {"COLOR_", "color_weight"}}};
    std::vector<simplify::Attribute> attributes;
    for (const auto& [prefix, parameter] : weights) {
        for (const sp::Stream& stream : primitive.streams()) {
            if (stream.name.starts_with(prefix) && call.number(parameter) > 0) {
                attributes.push_back(
                    {primitive.read<float>(stream.name), static_cast<float>(call.number(parameter))});
            }
        }
    }
    return attributes;
}

/// Seams of UVs and the like must stay. Those of normals need not, and a faceted scan has one at every edge.
bool has_only_creases(const sp::PrimitiveView& primitive) {
    return std::ranges::all_of(primitive.streams(), [](const sp::Stream& stream) {
        return !stream.is_attribute() || stream.name == "POSITION" || stream.name == "NORMAL";
    });
}

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    const size_t before = primitive.triangle_count();
    if (!common::is_indexed_mesh(primitive) || !primitive.has("POSITION") || before == 0) {
        return;
    }
    common::weld(primitive, common::Degenerate::keep); // or equal vertices would count as seams
    const simplify::Options options{call.number("ratio"), static_cast<float>(call.number("max_error")),
                                    call.flag("lock_borders"), has_only_creases(primitive)};
    const auto reduced =
        simplify::reduce(common::triangles_of(primitive), primitive.read<glm::vec3>("POSITION"),
                         weighed_attributes(call, primitive), options);
    if (reduced.triangles.empty()) {
        return; // a mesh is better kept whole than lost
    }
    common::set_triangles(primitive, reduced.triangles);
    call.measure("surface", reduced.error, options.max_error, "of its size");
    call.note("triangles removed", before - reduced.triangles.size());
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "simplify",
        .doc = "Removes triangles until `ratio` of them are left or `max_error` is reached. No vertex moves.",
        .params = {sp::number("ratio", "0.5", 0, 1, "The share of each primitive's triangles to aim for."),
                   sp::number("max_error", "0.01", 0, 1,
                              "The limit on the estimated error, as a share of the primitive's size."),
                   sp::flag("lock_borders", "true",
                            "Keep open edges, so that primitives which meet there do not crack."),
                   sp::number("normal_weight", "0.5", 0, 1000,
                              "How much a change of normals counts as error."),
                   sp::number("uv_weight", "1", 0, 1000, "How much a change of UVs counts as error."),
                   sp::number("color_weight", "1", 0, 1000,
                              "How much a change of vertex colours counts as error.")},
        .flags = SP_NODE_KEEPS_POSITIONS,
        .forbids = "meshlets,dgf,packed",
        .run_primitive = run,
    });
}
