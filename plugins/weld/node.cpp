#include "../common/rows.hpp"
#include "../common/triangles.hpp"

#include <scenepress/sdk.hpp>

namespace {

using namespace common;
using Triangles = sp::View<Triangle>;

Triangles merge_equal_vertices(const sp::PrimitiveView& primitive) {
    const auto first = first_equal(Rows(primitive), primitive.vertex_count());
    Triangles triangles = triangles_of(primitive);
    if (count_if(first.size(), [&](size_t v) { return first[v] != v; }) == 0) {
        return triangles;
    }
    return Triangles(
        generate(triangles.size(), [&](size_t t) { return renamed(triangles[t], first); }).buffer());
}

Triangles drop_degenerate(const Triangles& triangles) {
    const auto is_whole = [&](size_t t) { return !repeats_index(triangles[t]); };
    if (count_if(triangles.size(), is_whole) == triangles.size()) {
        return triangles;
    }
    const auto kept = select(triangles.size(), is_whole);
    return Triangles(generate(kept.size(), [&](size_t t) { return triangles[kept[t]]; }).buffer());
}

void run(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    if (!is_indexed_mesh(primitive)) {
        return;
    }
    const size_t vertex_count = primitive.vertex_count();
    if (vertex_count > primitive.triangle_count() * 3) {
        set_triangles(primitive, triangles_of(primitive)); // so that unused vertices are not even read
    }
    Triangles triangles = merge_equal_vertices(primitive);
    if (!call.flag("keep_degenerate")) {
        triangles = drop_degenerate(triangles);
    }
    call.note("triangles with a repeated index dropped", primitive.triangle_count() - triangles.size());
    set_triangles(primitive, triangles);
    call.note("duplicate or unused vertices removed", vertex_count - primitive.vertex_count());
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "weld",
        .doc = "Merges vertices whose bytes are equal in every attribute and morph target, and drops unused "
               "ones.",
        .params = {sp::flag("keep_degenerate", "false", "Keep triangles that use one vertex twice.")},
        .flags = SP_NODE_KEEPS_POSITIONS,
        .forbids = "meshlets,dgf,packed",
        .run_primitive = run,
    });
}
