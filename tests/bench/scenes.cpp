#include "scenes.hpp"

#include "scenepress/gltf/gltf.hpp"
#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/document.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"

#include <set>

namespace scenepress::bench {
namespace {

bool is_measured(const std::string& name) {
    return name == "POSITION" || name == "NORMAL" || name == "TANGENT" || name.starts_with("TEXCOORD_");
}

Primitive measured_part(const Primitive& primitive) {
    Primitive part(primitive.types(), primitive.mode());
    for (const Stream& stream : primitive.streams()) {
        if (is_measured(stream.name)) {
            const Floats floats = read_floats(primitive, stream.name);
            part.set(
                plain_stream(stream.name, {SP_FLOAT, floats.components, 0, 1}, stream.count, floats.buffer));
        } else if (stream.name == SP_INDICES) {
            part.set(stream);
        }
    }
    return part;
}

} // namespace

void tabulate(const std::string& title, const Options& options,
              const std::function<Table::Row(const Scene&)>& row) {
    Table table(title);
    for (const auto& file : options.scenes) {
        Scene scene = test::load_scene(file);
        for (auto& primitive : scene.primitives) {
            primitive = std::make_shared<const Primitive>(measured_part(decode(*primitive)));
        }
        if (const Table::Row values = row(scene); !values.empty()) {
            table.add(file.stem().string(), values);
        }
    }
    table.print_means();
}

Scene through(const std::string& nodes, const Scene& scene, std::vector<std::string> settings) {
    return test::run_yaml("nodes: [" + nodes + "]", scene, std::move(settings)).scene;
}

void write_without_textures(const Scene& scene, const std::filesystem::path& path) {
    boost::json::object json = scene.document->json();
    for (const char* key : {"images", "textures", "samplers", "animations", "skins", "accessors",
                            "bufferViews", "extensions", "extensionsUsed", "extensionsRequired"}) {
        json.erase(key);
    }
    for (const auto& [list, keys] :
         {std::pair("materials", std::vector{"pbrMetallicRoughness", "normalTexture", "occlusionTexture",
                                             "emissiveTexture", "extensions"}),
          std::pair("nodes", std::vector{"skin", "weights", "extensions"}),
          std::pair("meshes", std::vector{"weights", "extras"})}) {
        for (size_t i = 0; i < scene.document->list(list).size(); ++i) {
            for (const char* key : keys) {
                json[list].at(i).as_object().erase(key);
            }
        }
    }
    Scene bare(std::make_shared<const Document>(std::move(json)));
    bare.primitives = scene.primitives;
    OutputFiles files;
    write_gltf(bare, path, files);
    files.commit();
}

double bytes_per_triangle(const Scene& scene) {
    uint64_t bytes = 0;
    for (const auto& primitive : scene.primitives) {
        std::set<const std::byte*> counted;
        for (const Stream& stream : primitive->streams()) {
            bytes += counted.insert(stream.buffer.data()).second ? stream.buffer.size() : 0;
            bytes += primitive->is_plain() ? 0 : sizeof(stream.params);
        }
    }
    return static_cast<double>(bytes) / static_cast<double>(triangle_count(scene));
}

double block_bytes_per_triangle(const Scene& scene) {
    uint64_t blocks = 0;
    for (const auto& primitive : scene.primitives) {
        blocks += primitive->cluster_layout().value_or(sp_cluster_layout{}).clusters;
    }
    return 128 * static_cast<double>(blocks) / static_cast<double>(triangle_count(scene));
}

std::vector<Triangles> triangles_of(const Scene& scene) {
    std::vector<Triangles> result;
    result.reserve(scene.primitives.size());
    for (const auto& primitive : scene.primitives) {
        result.push_back(
            primitive->triangle_count() == 0
                ? Triangles()
                : Triangles{read_floats(*primitive, "POSITION").buffer, read_indices(*primitive)});
    }
    return result;
}

} // namespace scenepress::bench
