// Writes the demo's sample scene: a small round temple in a tiled court.
#include "patterns.hpp"
#include "shapes.hpp"

#include "scenepress/gltf/gltf.hpp"
#include "scenepress/host/registry.hpp"
#include "scenepress/scene/document.hpp"

#include <iostream>

namespace demo {
namespace {

namespace json = boost::json;
using scenepress::Buffer;

class Builder {
public:
    explicit Builder(const scenepress::TypeRegistry& types) : types_(types) {}

    size_t material(const char* name, glm::dvec3 colour, double metallic, double roughness) {
        return add("materials", {{"name", name},
                                 {"pbrMetallicRoughness",
                                  {{"baseColorFactor", {colour.r, colour.g, colour.b, 1}},
                                   {"metallicFactor", metallic},
                                   {"roughnessFactor", roughness}}}});
    }

    size_t material(const char* name, const Maps& maps, double roughness) {
        return add("materials", {{"name", name},
                                 {"pbrMetallicRoughness",
                                  {{"baseColorTexture", texture(maps.colour)},
                                   {"metallicFactor", 0},
                                   {"roughnessFactor", roughness}}},
                                 {"normalTexture", texture(maps.normals)}});
    }

    size_t mesh(const char* name, const Mesh& shape, size_t material) {
        scenepress::Primitive primitive(types_);
        primitive.set(floats("POSITION", shape.positions));
        primitive.set(floats("NORMAL", shape.normals));
        if (json_.at("materials").at(material).as_object().contains("normalTexture")) {
            primitive.set(floats("TANGENT", shape.tangents));
            primitive.set(floats("TEXCOORD_0", shape.uvs));
        }
        primitive.set(scenepress::plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, shape.indices.size(),
                                               Buffer::copy_of(shape.indices)));
        primitives_.push_back(std::make_shared<scenepress::Primitive>(std::move(primitive)));
        return add("meshes",
                   {{"name", name}, {"primitives", json::array(1, json::object{{"material", material}})}});
    }

    /// Places `count` instances evenly on a circle, each facing outwards.
    void place(size_t mesh, double height, int count = 1, double radius = 0, double first_turns = 0) {
        for (int i = 0; i < count; ++i) {
            const double turns = first_turns + static_cast<double>(i) / count;
            const glm::dvec3 at = radius * on_circle(turns);
            const glm::dvec3 half_turn = on_circle(turns / 2);
            roots_.emplace_back(add("nodes", {{"mesh", mesh},
                                              {"translation", {at.x, height, at.z}},
                                              {"rotation", {0, half_turn.x, 0, half_turn.z}}}));
        }
    }

    scenepress::Scene finish() {
        json_["asset"].emplace_object()["version"] = "2.0";
        json_["scene"] = add("scenes", {{"name", "Temple"}, {"nodes", roots_}});
        scenepress::Scene scene(std::make_shared<scenepress::Document>(json_));
        scene.views = views_;
        scene.primitives = primitives_;
        return scene;
    }

private:
    template <class Vector>
    static scenepress::Stream floats(const char* name, const std::vector<Vector>& values) {
        return scenepress::plain_stream(name, {SP_FLOAT, Vector::length(), 0, 1}, values.size(),
                                        Buffer::copy_of(values));
    }

    size_t add(const char* list, json::object item) {
        json::array& items = json_.emplace(list, json::array()).first->value().as_array();
        items.push_back(std::move(item));
        return items.size() - 1;
    }

    json::object texture(const scenepress::Image& pixels) {
        views_.push_back(Buffer::copy_of(scenepress::encode_png(pixels)));
        const size_t image =
            add("images", {{"bufferView", add("bufferViews", {})}, {"mimeType", "image/png"}});
        return {{"index", add("textures", {{"source", image}})}};
    }

    const scenepress::TypeRegistry& types_;
    json::object json_;
    json::array roots_;
    std::vector<Buffer> views_;
    std::vector<std::shared_ptr<const scenepress::Primitive>> primitives_;
};

scenepress::Scene temple(const scenepress::TypeRegistry& types) {
    Builder scene(types);
    const size_t marble = scene.material("Marble", {0.85, 0.8, 0.7}, 0, 0.5);
    const size_t sandstone = scene.material("Sandstone", {0.6, 0.45, 0.3}, 0, 0.8);
    const size_t slate = scene.material("Slate", {0.06, 0.09, 0.12}, 0, 0.4);
    const size_t gold = scene.material("Gold", {1, 0.62, 0.16}, 0.7, 0.3);
    const size_t ruby = scene.material("Ruby", {0.6, 0.02, 0.05}, 0, 0.2);

    scene.place(scene.mesh("Pavement", pavement(8), scene.material("Tiles", tiles(), 0.35)), 0);
    scene.place(scene.mesh("Steps", steps(), sandstone), 0);
    scene.place(scene.mesh("Column", column(), marble), 0.45, 6, 2.1);
    scene.place(scene.mesh("Entablature", entablature(), marble), 2.95);
    scene.place(scene.mesh("Gem", gem(), ruby), 3.27, 12, 2.15);
    scene.place(scene.mesh("Pedestal", pedestal(), slate), 0.45);
    scene.place(scene.mesh("Knot", knot(), gold), 1.88);
    scene.place(scene.mesh("Vase", vase(), scene.material("Porcelain", spirals(), 0.25)), 0, 4, 4.4, 0.125);
    return scene.finish();
}

} // namespace
} // namespace demo

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: scenepress-demo-scene OUT.glb\n";
        return 2;
    }
    try {
        const scenepress::Registry registry;
        scenepress::OutputFiles files;
        scenepress::write_gltf(demo::temple(registry.types()), argv[1], files);
        files.commit();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
