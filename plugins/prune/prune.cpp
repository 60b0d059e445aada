#include "../common/levels.hpp"
#include "needs.hpp"
#include "unused.hpp"

namespace {

/// Morph targets lose an attribute along with their primitive.
bool matches(std::string_view stream, std::string_view pattern) {
    const std::string_view name = sp::without_morph_target(stream);
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
}

void remove_attributes(const sp::Call& call, sp::Primitive& primitive, const std::string& pattern) {
    if (matches("POSITION", pattern)) {
        throw sp::Error("`attributes` cannot name POSITION");
    }
    for (const sp::Stream& stream : primitive.streams()) {
        if (stream.is_attribute() && matches(stream.name, pattern)) {
            if (!stream.buffer) {
                throw sp::Error(stream.name + " is packed with the other attributes; put `decode` first");
            }
            primitive.remove(stream.name);
            call.note("attributes removed");
        }
    }
}

void remove_side_streams(const sp::Call& call, sp::Primitive& primitive, const std::string& pattern) {
    const std::vector<sp::Stream> streams = primitive.side_streams();
    if (sp::has_levels(primitive) && (matches(SP_HIERARCHY, pattern) || matches(SP_PARTS, pattern))) {
        if (primitive.has(SP_CLUSTERS)) {
            throw sp::Error("its levels of detail cannot be told apart without `" + pattern +
                            "`; put `decode` first");
        }
        common::keep_finest_level(primitive);
    }
    for (const sp::Stream& stream : streams) {
        if (matches(stream.name, pattern) || (stream.domain == SP_PER_PART && matches(SP_PARTS, pattern))) {
            primitive.remove(stream.name);
            call.note("side streams removed");
        }
    }
}

std::optional<sp::Scene> run(const sp::Call& call, std::span<const sp::SceneView> inputs) {
    const std::vector<std::string> patterns = call.list("attributes");
    sp::Scene scene = sp::Scene::copy_of(inputs[0]);
    const std::vector<std::string> side_patterns = call.list("side_streams");
    const bool names_nothing = patterns.empty() && side_patterns.empty();
    const auto needs = names_nothing ? std::nullopt : std::optional<Needs>(inputs[0]);
    for (size_t i = 0; needs && i < scene.primitive_count(); ++i) {
        if (call.selected(scene, i)) {
            sp::Primitive primitive = sp::Primitive::copy_of(scene.primitive(i));
            for (const std::string& pattern : patterns) {
                remove_attributes(call, primitive, pattern);
            }
            for (const std::string& pattern : side_patterns) {
                remove_side_streams(call, primitive, pattern);
            }
            for (const sp::Stream& stream : scene.primitive(i).streams()) {
                if (!primitive.has(stream.name)) {
                    needs->check_removal(i, stream.name, primitive);
                }
            }
            scene.set_primitive(i, primitive);
        }
    }
    const bool unused = call.has("unused") ? call.flag("unused") : names_nothing;
    return unused ? without_unused(call, scene) : std::move(scene);
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(sp::Node{
        .name = "prune",
        .doc = "Removes named attributes or side streams, or objects that nothing uses.",
        .params = {sp::param("attributes", SP_PARAM_TEXT_LIST, nullptr,
                             "Names such as COLOR_0. A final * stands for any ending. Those that a material "
                             "or skin needs are refused."),
                   sp::param("side_streams", SP_PARAM_TEXT_LIST, nullptr,
                             "Names of side streams, in the same way. With `parts` go all streams per part."),
                   sp::flag("unused", nullptr,
                            "Remove what no scene or animation leads to. On unless names are given.")},
        .flags = SP_NODE_REMOVES_SIDE_STREAMS,
        .run_scene = run,
    });
}
