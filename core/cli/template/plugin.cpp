#include <scenepress/sdk.hpp>

namespace {

struct Position {
    float x, y, z;
};

// Called for each primitive, on many threads at once. Throw to fail the run.
void lift(const sp::PrimitiveCall& call, sp::Primitive& primitive) {
    if (!primitive.has("POSITION")) {
        return;
    }
    const auto height = static_cast<float>(call.number("height"));
    const sp::View<Position> positions = primitive.read<Position>("POSITION");
    const sp::Array<Position> lifted(positions.size());
    for (size_t i = 0; i < positions.size(); ++i) {
        lifted[i] = {positions[i].x, positions[i].y + height, positions[i].z};
    }
    primitive.set_floats("POSITION", lifted);
    call.note("vertices moved", positions.size());
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(sp::Node{
        .name = "plugin-name",
        .doc = "Moves each mesh along its own Y axis.",
        .params = {sp::number("height", "1", -1e6, 1e6, "How far, in the mesh's units.")},
        .forbids = "dgf,compact,meshlets",
        .run_primitive = lift,
    });
}
