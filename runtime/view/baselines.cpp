#include "baselines.hpp"

#include "scenepress/graph/run.hpp"
#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/parallel.hpp"

#include <meshoptimizer.h>

namespace scenepress::view {
namespace {

Scene run(const char* yaml, const Scene& scene, const Registry& registry) {
    const Pipeline pipeline = parse_pipeline(yaml, "baseline", {.in_memory = true});
    return run_plan(check_pipeline(pipeline, registry), {.scene = scene}).scene;
}

Primitive optimized(Primitive primitive) {
    const Buffer original = read_indices(primitive);
    std::vector<uint32_t> indices(original.as<uint32_t>().size());
    const size_t vertices = primitive.vertex_count();
    meshopt_optimizeVertexCache(indices.data(), original.as<uint32_t>().data(), indices.size(), vertices);

    std::vector<uint32_t> sources;
    std::vector<uint32_t> places(vertices, UINT32_MAX);
    for (uint32_t& index : indices) {
        if (places[index] == UINT32_MAX) {
            places[index] = static_cast<uint32_t>(sources.size());
            sources.push_back(index);
        }
        index = places[index];
    }
    remap(primitive, sources);
    const bool narrow = sources.size() < UINT16_MAX;
    primitive.set(plain_stream(SP_INDICES, {narrow ? SP_UINT16 : SP_UINT32, 1, 0, 1}, indices.size(),
                               narrow ? Buffer::copy_of(std::vector<uint16_t>(indices.begin(), indices.end()))
                                      : Buffer::copy_of(indices)));
    return primitive;
}

} // namespace

Scene as_floats(const Scene& scene, const Registry& registry) {
    Scene floats = run("nodes: [{use: cut}, {use: decode}, {use: weld}]", scene, registry);
    parallel_each(floats.primitives.size(), [&](size_t i) {
        if (floats.primitives[i]->triangle_count() > 0) {
            floats.primitives[i] = std::make_shared<Primitive>(optimized(*floats.primitives[i]));
        }
    });
    return floats;
}

Scene as_meshlets(const Scene& floats, const Registry& registry) {
    return run("nodes: [{use: meshletize, with: {max_vertices: 64, max_triangles: 124}}]", floats, registry);
}

} // namespace scenepress::view
