// Making small glTF inputs without the product's writer, and looking into outputs.
#pragma once

#include "scenepress/scene/scene.hpp"

#include <boost/json/value.hpp>

#include <filesystem>

namespace scenepress::test {

struct Mesh {
    struct Attribute {
        size_t components = 0;
        std::vector<float> values;
    };

    std::map<std::string, Attribute> attributes;
    std::vector<uint32_t> indices;

    std::vector<float>& operator[](const std::string& name) { return attributes.at(name).values; }
    size_t vertex_count() { return (*this)["POSITION"].size() / 3; }
    /// Gives each vertex its number as the attribute _ID, by which `largest_error` finds it again.
    Mesh& numbered();
};

Mesh triangles(std::vector<float> positions, std::vector<uint32_t> indices);

/// A bumpy square of `cells` by `cells` quads from (x, y) on, with normals, and UVs from 0 to 1.
Mesh patch(uint32_t cells, float x = 0, float y = 0, float size = 1);

class GltfFile {
public:
    GltfFile();

    boost::json::value json;

    /// Both take a JSON Pointer and JSON text. `add` appends to an array, and returns the index.
    void set(std::string_view pointer, std::string_view text);
    size_t add(std::string_view pointer, std::string_view text);

    /// `members` is more JSON for the object, such as R"("byteStride": 8)".
    size_t view(std::span<const std::byte> bytes, const std::string& members = "");
    template <class T>
    size_t view(const std::vector<T>& values, const std::string& members = "") {
        return view(std::as_bytes(std::span(values)), members);
    }
    size_t accessor(size_t view, uint32_t component_type, size_t count, const std::string& type,
                    const std::string& members = "");
    size_t floats(const std::vector<float>& values, size_t components);
    size_t indices(const std::vector<uint32_t>& values);

    /// A primitive's JSON text.
    std::string primitive(const Mesh& mesh);
    /// Adds a mesh, and a node for it in the scene.
    void place(const std::string& primitives, const std::string& node_members = "");
    void place(const Mesh& mesh, const std::string& node_members = "") {
        place(primitive(mesh), node_members);
    }

    /// Writes a .gltf file, and a .bin file of the same stem.
    std::filesystem::path write(const std::filesystem::path& path);

private:
    std::string binary_;
};

/// A valid PNG file of one 16-bit grey pixel.
std::string tiny_png();

boost::json::value parse(std::string_view text);
/// The JSON of a .gltf or .glb file.
boost::json::value json_of(const std::filesystem::path& file);
Scene load_scene(const std::filesystem::path& file);
std::vector<float> floats_of(const Primitive& primitive, std::string_view name);
std::vector<uint32_t> indices_of(const Primitive& primitive);
/// The floats of one of the accessors that a scene's document keeps, which must be tightly packed.
std::vector<float> floats_of(const Scene& scene, const boost::json::value& accessor_index);

/// The largest difference in any component between a numbered mesh and a primitive made from it.
double largest_error(const Mesh& mesh, const Primitive& primitive, const std::string& name);

} // namespace scenepress::test
