#include "../common/levels.hpp"
#include "neighbours.hpp"
#include "smooth.hpp"

#include <scenepress/sdk.hpp>

#include <set>

namespace {

using namespace common;

bool needs_normals(const sp::Call& call, const sp::PrimitiveView& primitive) {
    return primitive.is_triangles() && primitive.has("POSITION") &&
           (!primitive.has("NORMAL") || call.flag("overwrite"));
}

std::any prepare(const sp::Call& call, const sp::SceneView& scene) {
    const size_t count = scene.primitive_count();
    for (size_t i = 0; count > 1 && i < count; ++i) {
        if (call.selected(scene, i) && needs_normals(call, scene.primitive(i))) {
            return normals::find_neighbours(scene, normals::find_spaces(call, scene));
        }
    }
    return std::vector<normals::Neighbours>(count);
}

/// The values, and then `more(i)` for each i below `count`.
template <class T, class More>
sp::View<T> extended(const sp::View<T>& values, size_t count, const More& more) {
    const auto value = [&](size_t i) -> T { return i < values.size() ? values[i] : more(i - values.size()); };
    return count == 0 ? values : sp::View<T>(generate(values.size() + count, value).buffer());
}

/// The morph targets that move the primitive or its neighbours.
std::set<std::string> position_targets(const sp::PrimitiveView& primitive,
                                       const normals::Neighbours& neighbours) {
    std::set<std::string> names;
    for (const sp::Stream& stream : primitive.streams()) {
        if (sp::is_morph_of(stream.name, "POSITION")) {
            names.insert(stream.name);
        }
    }
    for (const auto& [name, moves] : neighbours.moves) {
        names.insert(name);
    }
    return names;
}

/// `positions` are the primitive's and then its neighbours'.
sp::Array<glm::vec3> morph(std::span<const glm::vec3> positions, const std::string& target,
                           const sp::PrimitiveView& primitive, const normals::Neighbours& neighbours) {
    const auto morphed = generate(positions.size(), [&](size_t v) { return positions[v]; });
    const auto add = [&](std::span<const glm::vec3> moves, size_t first) {
        for_each_index(moves.size(), [&](size_t i) { morphed[first + i] += moves[i]; });
    };
    if (primitive.has(target)) {
        add(primitive.read<glm::vec3>(target), 0);
    }
    if (const auto moves = neighbours.moves.find(target); moves != neighbours.moves.end()) {
        add(moves->second, primitive.vertex_count());
    }
    return morphed;
}

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    if (!is_indexed_mesh(primitive) || !needs_normals(call, primitive)) {
        return;
    }
    call.note("primitives got new normals");
    call.note("primitives lost tangents that went with other normals; `tangents` makes new ones",
              primitive.has("TANGENT") ? 1 : 0);
    remove_attribute(primitive, "TANGENT");
    remove_attribute(primitive, "NORMAL");
    keep_finest_level(primitive); // the others would pull at the vertices that they share with it
    drop_unused_vertices(primitive);

    const sp::Primitive input = sp::Primitive::copy_of(primitive);
    const auto& neighbours =
        std::any_cast<const std::vector<normals::Neighbours>&>(*call.prepared)[call.index];
    const size_t added = neighbours.corners.size();
    const auto positions =
        extended(input.read<glm::vec3>("POSITION"), added, [&](size_t i) { return neighbours.corners[i]; });
    const auto own_indices = input.indices();
    const auto indices =
        extended(own_indices, added, [first = input.vertex_count()](size_t i) { return first + i; });
    const CornerLists fans =
        normals::smooth_fans(positions, indices, neighbours.to_space, call.number("crease_angle"));
    const auto fan_of = split_by_fan(primitive, own_indices, fans);
    const auto base = normals::fan_normals(fans, positions, indices, neighbours.to_space);
    primitive.set_floats("NORMAL", generate(fan_of.size(), [&](size_t v) { return base[fan_of[v]]; }));

    for (const std::string& target : position_targets(input, neighbours)) {
        const auto morphed = normals::fan_normals(fans, morph(positions, target, input, neighbours), indices,
                                                  neighbours.to_space);
        primitive.set_floats(
            sp::morph_name(sp::parse_morph_name(target)->target, "NORMAL"),
            generate(fan_of.size(), [&](size_t v) { return morphed[fan_of[v]] - base[fan_of[v]]; }));
    }
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "normals",
        .doc = "Computes angle-weighted normals, for morph targets too, and splits vertices along creases. "
               "Primitives whose open edges meet are smoothed as one, across nodes too, unless an animation "
               "or their instances can part them.",
        .params = {sp::number("crease_angle", "40", 0, 180,
                              "Edges sharper than this many degrees stay hard. 0 is flat shading."),
                   sp::flag("overwrite", "false", "Also replace the normals that a primitive already has.")},
        .flags = SP_NODE_KEEPS_POSITIONS,
        .forbids = "meshlets,dgf,compact,octahedral,packed",
        .prepare = prepare,
        .run_primitive = run,
    });
}
