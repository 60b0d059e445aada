#include "smooth.hpp"

#include <scenepress/sdk.hpp>

namespace {

using namespace common;

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    if (!is_indexed_mesh(primitive) || !primitive.has("POSITION") ||
        (primitive.has("NORMAL") && !call.flag("overwrite"))) {
        return;
    }
    call.note("primitives got new normals");
    call.note("primitives lost tangents that went with other normals; `tangents` makes new ones",
              primitive.has("TANGENT") ? 1 : 0);
    remove_attribute(primitive, "TANGENT");
    remove_attribute(primitive, "NORMAL");
    set_triangles(primitive, triangles_of(primitive));

    const sp::Primitive input = sp::Primitive::copy_of(primitive);
    const auto positions = input.read<glm::vec3>("POSITION");
    const auto indices = input.indices();
    const CornerLists fans = normals::smooth_fans(positions, indices, call.number("crease_angle"));
    const auto fan_of = split_by_fan(primitive, indices, fans);
    const auto base = normals::fan_normals(fans, positions, indices);
    primitive.set_floats("NORMAL", generate(fan_of.size(), [&](size_t v) { return base[fan_of[v]]; }));

    for (const sp::Stream& stream : input.streams()) {
        if (stream.name.starts_with("targets/") && stream.name.ends_with("/POSITION")) {
            const auto moves = input.read<glm::vec3>(stream.name);
            const auto morphed = normals::fan_normals(
                fans, generate(moves.size(), [&](size_t v) { return positions[v] + moves[v]; }), indices);
            primitive.set_floats(
                stream.name.substr(0, stream.name.rfind('/')) + "/NORMAL",
                generate(fan_of.size(), [&](size_t v) { return morphed[fan_of[v]] - base[fan_of[v]]; }));
        }
    }
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "normals",
        .doc = "Computes angle-weighted normals, for morph targets too, and splits vertices along creases.",
        .params = {sp::number("crease_angle", "40", 0, 180,
                              "Edges sharper than this many degrees stay hard. 0 is flat shading."),
                   sp::flag("overwrite", "false", "Also replace the normals that a primitive already has.")},
        .flags = SP_NODE_KEEPS_POSITIONS,
        .forbids = "meshlets,dgf,octahedral,packed",
        .run_primitive = run,
    });
}
