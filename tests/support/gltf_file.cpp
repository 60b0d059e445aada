#include "support/gltf_file.hpp"

#include "scenepress/gltf/glb.hpp"
#include "scenepress/gltf/gltf.hpp"
#include "scenepress/gltf/json.hpp"
#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/document.hpp"
#include "support/run.hpp"

#include <boost/json/serialize.hpp>

#include <cmath>
#include <fstream>
#include <numeric>

namespace scenepress::test {

namespace fs = std::filesystem;
using std::to_string;

namespace {

std::string object(const std::string& members, const std::string& more) {
    return "{" + members + (more.empty() ? "" : ",") + more + "}";
}

} // namespace

Mesh& Mesh::numbered() {
    attributes["_ID"] = {1, std::vector<float>(vertex_count())};
    std::iota((*this)["_ID"].begin(), (*this)["_ID"].end(), 0.0F);
    return *this;
}

Mesh triangles(std::vector<float> positions, std::vector<uint32_t> indices) {
    return {{{"POSITION", {3, std::move(positions)}}}, std::move(indices)};
}

Mesh patch(uint32_t cells, float x, float y, float size) {
    Mesh mesh{{{"POSITION", {3}}, {"NORMAL", {3}}, {"TEXCOORD_0", {2}}}};
    const auto append = [&](const char* name, std::initializer_list<float> values) {
        mesh[name].insert(mesh[name].end(), values);
    };
    for (uint32_t row = 0, vertex = 0; row <= cells; ++row) {
        for (uint32_t column = 0; column <= cells; ++column, ++vertex) {
            const float u = float(column) / float(cells);
            const float v = float(row) / float(cells);
            append("POSITION", {x + u * size, y + v * size, 0.1F * size * std::sin(7 * u) * std::sin(5 * v)});
            append("NORMAL", {std::sin(u), 0, std::cos(u)});
            append("TEXCOORD_0", {u, v});
            if (const uint32_t above = vertex + cells + 1; row < cells && column < cells) {
                mesh.indices.insert(mesh.indices.end(),
                                    {vertex, vertex + 1, above, above, vertex + 1, above + 1});
            }
        }
    }
    return mesh;
}

GltfFile::GltfFile() : json(parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{}]})")) {}

void GltfFile::set(std::string_view pointer, std::string_view text) {
    json.set_at_pointer(pointer, parse(text));
}

size_t GltfFile::add(std::string_view pointer, std::string_view text) {
    if (boost::system::error_code absent; !json.find_pointer(pointer, absent)) {
        set(pointer, "[]");
    }
    boost::json::array& items = json.at_pointer(pointer).as_array();
    items.push_back(parse(text));
    return items.size() - 1;
}

size_t GltfFile::view(std::span<const std::byte> bytes, const std::string& members) {
    const size_t offset = gltf::round_up(binary_.size(), 4);
    binary_.resize(offset);
    binary_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return add("/bufferViews", object(R"("buffer": 0, "byteOffset": )" + to_string(offset) +
                                          R"(, "byteLength": )" + to_string(bytes.size()),
                                      members));
}

size_t GltfFile::accessor(size_t view, uint32_t component_type, size_t count, const std::string& type,
                          const std::string& members) {
    return add("/accessors", object(R"("bufferView": )" + to_string(view) + R"(, "componentType": )" +
                                        to_string(component_type) + R"(, "count": )" + to_string(count) +
                                        R"(, "type": ")" + type + '"',
                                    members));
}

size_t GltfFile::floats(const std::vector<float>& values, size_t components) {
    const size_t index = accessor(view(values), SP_FLOAT, values.size() / components,
                                  components == 1 ? "SCALAR" : "VEC" + to_string(components));
    std::vector<double> min(components, 1e30);
    std::vector<double> max(components, -1e30);
    for (size_t i = 0; i < values.size(); ++i) {
        min[i % components] = std::fmin(min[i % components], values[i]);
        max[i % components] = std::fmax(max[i % components], values[i]);
    }
    boost::json::object& made = json.at("accessors").at(index).as_object();
    made["min"] = boost::json::array(min.begin(), min.end());
    made["max"] = boost::json::array(max.begin(), max.end());
    return index;
}

size_t GltfFile::indices(const std::vector<uint32_t>& values) {
    return accessor(view(values), SP_UINT32, values.size(), "SCALAR");
}

std::string GltfFile::primitive(const Mesh& mesh) {
    boost::json::value made = boost::json::object();
    for (const auto& [name, attribute] : mesh.attributes) {
        made.set_at_pointer((name.starts_with("targets/") ? "/" : "/attributes/") + name,
                            floats(attribute.values, attribute.components));
    }
    if (!mesh.indices.empty()) {
        made.as_object()["indices"] = indices(mesh.indices);
    }
    return serialize(made);
}

void GltfFile::place(const std::string& primitives, const std::string& node_members) {
    const size_t mesh = add("/meshes", R"({"primitives": [)" + primitives + "]}");
    add("/scenes/0/nodes", to_string(add("/nodes", object(R"("mesh": )" + to_string(mesh), node_members))));
}

fs::path GltfFile::write(const fs::path& path) {
    fs::create_directories(path.parent_path());
    if (!binary_.empty()) {
        const fs::path buffer = fs::path(path).replace_extension(".bin");
        std::ofstream(buffer, std::ios::binary) << binary_;
        json.set_at_pointer("/buffers/0",
                            {{"uri", buffer.filename().string()}, {"byteLength", binary_.size()}});
    }
    std::ofstream(path) << json;
    return path;
}

std::string tiny_png() {
    constexpr char bytes[] =
        "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00\x00\x01\x10"
        "\x00\x00\x00\x00\x6a\xee\x47\x16\x00\x00\x00\x0b\x49\x44\x41\x54\x78\x9c\x63\x68\x60\x04\x00\x01\x04"
        "\x00\x82\x39\x9b\xc0\xba\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82";
    return {bytes, sizeof(bytes) - 1};
}

boost::json::value parse(std::string_view text) {
    return gltf::parse_json(text);
}

boost::json::value json_of(const fs::path& file) {
    return parse(gltf::split_container(map_file(file)).json.text());
}

Scene load_scene(const fs::path& file) {
    InputFiles files(file);
    return read_gltf(files, built_registry().types());
}

std::vector<float> floats_of(const Primitive& primitive, std::string_view name) {
    const Buffer values = read_floats(primitive, name).buffer;
    return {values.as<float>().begin(), values.as<float>().end()};
}

std::vector<uint32_t> indices_of(const Primitive& primitive) {
    const Buffer values = read_indices(primitive);
    return {values.as<uint32_t>().begin(), values.as<uint32_t>().end()};
}

std::vector<float> floats_of(const Scene& scene, const boost::json::value& accessor_index) {
    const boost::json::object& accessor =
        scene.document->list("accessors").at(accessor_index.to_number<size_t>()).as_object();
    const std::string_view type = gltf::text_at(accessor, "type");
    const auto values =
        scene.views.at(gltf::integer_at(accessor, "bufferView"))
            .as<float>()
            .subspan(gltf::integer_at(accessor, "byteOffset", 0) / sizeof(float),
                     gltf::integer_at(accessor, "count") * (type == "SCALAR" ? 1 : type.back() - '0'));
    return {values.begin(), values.end()};
}

double largest_error(const Mesh& mesh, const Primitive& primitive, const std::string& name) {
    const auto& [components, expected] = mesh.attributes.at(name);
    const std::vector<float> ids = floats_of(primitive, "_ID");
    const std::vector<float> found = floats_of(primitive, name);
    double largest = ids.empty() ? INFINITY : 0;
    for (size_t i = 0; i < ids.size() * components; ++i) {
        const double error = std::abs(double{found.at(i)} -
                                      expected.at(size_t(ids[i / components]) * components + i % components));
        largest = std::isnan(error) ? INFINITY : std::max(largest, error);
    }
    return largest;
}

} // namespace scenepress::test
