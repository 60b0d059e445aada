// Compresses a mesh that is in memory, with no file read or written.
#include <scenepress/graph/run.hpp>
#include <scenepress/scene/document.hpp>

#include <boost/json/parse.hpp>

#include <array>
#include <iostream>

using namespace scenepress;

int main() try {
    Registry registry;
    registry.load(PLUGIN_DIR);
    const Plan plan =
        check_pipeline(load_pipeline("default", {.in_memory = true, .shipped = PIPELINE_DIR}), registry);

    const std::array<float, 12> positions{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    const std::array<uint32_t, 6> indices{0, 1, 2, 0, 2, 3};
    Primitive square(registry.types());
    square.set(plain_stream("POSITION", {SP_FLOAT, 3, 0, 1}, 4, Buffer::copy_of(positions)));
    square.set(plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, 6, Buffer::copy_of(indices)));

    const auto gltf =
        boost::json::parse(R"({"asset": {"version": "2.0"}, "meshes": [{"primitives": [{}]}]})");
    Scene scene(std::make_shared<Document>(gltf.as_object()));
    scene.primitives[0] = std::make_shared<Primitive>(square);

    const RunResult result = run_plan(plan, {.scene = scene});
    for (const Stream& stream : result.scene.primitives[0]->streams()) {
        std::cout << stream.name << ": " << stream.buffer.size() << " bytes of " << stream.type << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
