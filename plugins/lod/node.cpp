#include "../common/box.hpp"
#include "../common/levels.hpp"
#include "build.hpp"

#include <scenepress/sdk.hpp>
#include <scenepress/sdk/precision.hpp>

namespace {

using Kind = lod::Attribute::Kind;
using Seams = std::vector<sp::View<glm::vec3>>;

std::any prepare(const sp::Call& call, const sp::SceneView& scene) {
    return call.flag("seams") ? sp::seam_points<glm::vec3>(call, scene) : Seams(scene.primitive_count());
}

bool is_deformed(const sp::PrimitiveView& primitive) {
    return std::ranges::any_of(primitive.streams(),
                               [](const sp::Stream& stream) { return sp::deforms(stream.name); });
}

/// Tangents follow from normals and UVs, so they are left out.
std::vector<lod::Attribute> attributes_of(const sp::PrimitiveView& primitive) {
    std::vector<lod::Attribute> attributes;
    for (const sp::Stream& stream : primitive.streams()) {
        if (stream.is_attribute() && stream.name != "POSITION" && stream.name != "TANGENT") {
            const Kind kind = stream.name == "NORMAL"                ? Kind::normal
                              : stream.name.starts_with("TEXCOORD_") ? Kind::uv
                              : stream.name.starts_with("COLOR_")    ? Kind::colour
                                                                     : Kind::other;
            const auto values = primitive.read<float>(stream.name);
            attributes.push_back({kind, values, values.size() / primitive.vertex_count()});
        }
    }
    return attributes;
}

void add_vertices(sp::Primitive& primitive, std::span<const lod::Vertex> added) {
    const auto positions = primitive.read<glm::vec3>("POSITION");
    const double bound = primitive.find("POSITION")->bound;
    const size_t count = positions.size();
    const auto vertex = [&](size_t v) {
        return v < count ? lod::Vertex{positions[v], static_cast<uint32_t>(v)} : added[v - count];
    };
    primitive.remap(common::generate(count + added.size(), [&](size_t v) { return vertex(v).source; }));
    const auto all = common::generate(count + added.size(), [&](size_t v) { return vertex(v).position; });
    sp::Stream stream = sp::plain_stream("POSITION", {SP_FLOAT, 3, 0, 1}, all.size(), all.buffer());
    stream.bound = bound;
    primitive.set(stream);
}

std::optional<lod::Levels> build(const sp::PrimitiveCall& call, const sp::PrimitiveView& primitive) {
    const auto positions = primitive.read<glm::vec3>("POSITION");
    const auto corners = primitive.indices();
    const sp::Box box =
        common::box_of(corners.size(), [&](size_t i) -> auto& { return positions[corners[i]]; });
    // Beyond these, areas do not fit floats.
    if (box.longest_edge() < 1e-12 || glm::length(glm::dvec3(glm::max(-box.low, box.high))) > 1e15) {
        return std::nullopt;
    }
    const auto weight = [&](const char* name) { return static_cast<float>(call.number(name)); };
    return lod::build_levels(positions, common::Triangles(corners.buffer()),
                             std::any_cast<const Seams&>(*call.prepared)[call.index],
                             {{attributes_of(primitive), weight("normal_weight"), weight("uv_weight"),
                               weight("color_weight"), call.flag("keep_area"), box},
                              static_cast<size_t>(call.integer("group_triangles")),
                              static_cast<size_t>(call.integer("root_triangles")),
                              [&] { call.throw_if_cancelled(); }});
}

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    if (!common::is_indexed_mesh(primitive) || !primitive.has("POSITION")) {
        return;
    }
    common::keep_finest_level(primitive);
    const size_t triangles = primitive.triangle_count();
    if (triangles <= static_cast<size_t>(call.integer("root_triangles"))) {
        call.note("primitives left flat, since they are small");
        return;
    }
    if (is_deformed(primitive)) {
        call.note("primitives left flat, since they are skinned or morphed");
        return;
    }
    const std::optional<lod::Levels> levels = build(call, primitive);
    if (!levels) {
        call.note("primitives left flat, since too few of their triangles can go");
        return;
    }
    if (!levels->added.empty()) {
        add_vertices(primitive, levels->added);
    }
    primitive.set_indices(levels->triangles.buffer());
    primitive.set_parts(levels->sizes);
    primitive.set({SP_HIERARCHY,
                   SP_HIERARCHY_TYPE,
                   {},
                   levels->parts.size(),
                   sp::Buffer::copy_of(levels->parts),
                   0,
                   0,
                   SP_PER_PART});
    call.note("triangles added in coarser levels", levels->triangles.size() - triangles);
    call.note("positions kept in every level, since they are on a seam",
              std::any_cast<const Seams&>(*call.prepared)[call.index].size());
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "lod",
        .doc = "Adds levels of detail, as parts that can be mixed without a crack. The finest level is the "
               "primitive as it was.",
        .params =
            {sp::integer("group_triangles", "4096", 16, 16384,
                         "The triangles that are simplified together, and later chosen and loaded together."),
             sp::integer("root_triangles", "128", 1, 1 << 30,
                         "No coarser level is made of this many triangles or fewer."),
             sp::flag("seams", "true",
                      "Keep open edges in every level where they meet a surface, so that no crack opens."),
             sp::flag(
                 "keep_area", "true",
                 "Grow the leaves and other small loose pieces that are left, to cover as much as all did."),
             sp::number("normal_weight", "0.5", 0, 1000, "How much a change of normals counts as error."),
             sp::number(
                 "uv_weight", "1", 0, 1000,
                 "How much a change of UVs counts. At 1, it is the distance by which a texture slides."),
             sp::number("color_weight", "1", 0, 1000,
                        "How much a change of vertex colours counts as error.")},
        // The finest level is the old surface, and no new vertex leaves its box.
        .flags = SP_NODE_KEEPS_POSITIONS | SP_NODE_SAME_FOR_COPIES,
        .forbids = "meshlets,dgf,compact,packed",
        .prepare = prepare,
        .run_primitive = run,
    });
}
