// A pass in C++. Any compiler and standard library will do, since only the C ABI crosses.
#include <scenepress/sdk.hpp>

namespace {

struct Vec3 {
    float x, y, z;
};

void paint(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    if (!primitive.has("NORMAL")) {
        throw sp::Error("there are no normals to paint with");
    }
    const sp::View<Vec3> normals = primitive.read<Vec3>("NORMAL");
    const sp::Array<Vec3> colors(normals.size());
    sp::parallel_for(normals.size(), 16384, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            colors[i] = {(normals[i].x + 1) / 2, (normals[i].y + 1) / 2, (normals[i].z + 1) / 2};
        }
    });
    primitive.set_floats("COLOR_0", colors);
    call.note("vertices painted", colors.size());
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(sp::Node{
        .name = "paint-normals",
        .doc = "Shows each normal as a vertex colour.",
        .flags = SP_NODE_KEEPS_POSITIONS,
        .forbids = "packed",
        .run_primitive = paint,
    });
}
