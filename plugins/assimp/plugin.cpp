#include "convert.hpp"
#include "files.hpp"
#include "losses.hpp"
#include "units.hpp"

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <boost/json/serialize.hpp>

#include <sstream>

namespace formats {

size_t Conversion::add(std::string_view list, json::object item) {
    json::array& items = document.emplace(list, json::array()).first->value().as_array();
    items.push_back(std::move(item));
    return items.size() - 1;
}

size_t Conversion::find_or_add(std::string_view list, json::object item) {
    const auto [entry, is_new] = indices_by_text.try_emplace(std::string(list) + json::serialize(item));
    if (is_new) {
        entry->second = add(list, std::move(item));
    }
    return entry->second;
}

size_t Conversion::add_child(size_t parent, json::object node) {
    const size_t child = add("nodes", std::move(node));
    item("nodes", parent).emplace("children", json::array()).first->value().as_array().emplace_back(child);
    return child;
}

size_t Conversion::add_view(sp::Buffer bytes) {
    views.push_back(std::move(bytes));
    return add("bufferViews", {});
}

size_t Conversion::add_accessor(std::span<const float> values, const char* type, size_t components) {
    return add("accessors", {{"bufferView", add_view(sp::Buffer::copy_of(values))},
                             {"componentType", static_cast<int>(SP_FLOAT)},
                             {"count", values.size() / components},
                             {"type", type}});
}

json::object& Conversion::item(std::string_view list, size_t index) {
    return document.at(list).at(index).as_object();
}

void Conversion::use_extension(std::string_view name) {
    json::array& used = document.emplace("extensionsUsed", json::array()).first->value().as_array();
    if (std::ranges::find(used, json::value(name)) == used.end()) {
        used.emplace_back(name);
    }
}

namespace {

/// Returns whether the mesh has polygons. Assimp's own validation would refuse point clouds.
bool check_faces(const aiMesh& mesh) {
    bool polygons = false;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mFaces ? mesh.mNumFaces : 0)) {
        polygons |= face.mNumIndices > 3;
        for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
            if (index >= mesh.mNumVertices) {
                throw sp::Error("mesh \"" + text_of(view_of(mesh.mName)) + "\": index " +
                                std::to_string(index) + " is past its " + std::to_string(mesh.mNumVertices) +
                                " vertices");
            }
        }
    }
    return polygons;
}

bool is_whole(const aiNode* node) {
    return node && std::all_of(node->mChildren, node->mChildren + node->mNumChildren, is_whole);
}

const aiScene& load(Assimp::Importer& importer, const SourceFiles& files) {
    const aiScene* scene = importer.ReadFile(files.input_name(), 0);
    files.throw_refusal();
    if (scene && std::count_if(scene->mMeshes, scene->mMeshes + scene->mNumMeshes,
                               [](const aiMesh* mesh) { return check_faces(*mesh); }) > 0) {
        scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
    }
    if (!scene) {
        throw sp::Error(text_of(importer.GetErrorString()));
    }
    if (!is_whole(scene->mRootNode)) {
        throw sp::Error("Assimp gave no complete tree of nodes for it");
    }
    return *scene;
}

void collect_names(const aiNode& node, std::vector<std::string>& names) {
    names.emplace_back(view_of(node.mName));
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
        collect_names(*child, names);
    }
}

/// Whether something finds its node by a name that may be another's too.
bool is_ambiguous(const aiScene& scene, const std::vector<std::string>& names) {
    const bool refers = scene.HasAnimations() || scene.HasCameras() || scene.HasLights() ||
                        std::any_of(scene.mMeshes, scene.mMeshes + scene.mNumMeshes,
                                    [](const aiMesh* mesh) { return mesh->HasBones(); });
    return refers && std::set(names.begin(), names.end()).size() < names.size();
}

sp::Scene convert(Conversion conversion) {
    conversion.document["asset"] = {{"version", "2.0"}};
    add_nodes(conversion,
              to_metres_y_up(conversion.call, conversion.source, conversion.scene, conversion.extension));
    add_animations(conversion);
    if (conversion.primitives.empty() && !conversion.document.contains("animations") &&
        !conversion.scene.HasCameras() && !conversion.scene.HasLights()) {
        throw sp::Error("found no geometry, animation, camera or light in it");
    }

    sp::Scene result = conversion.call.create_scene(json::serialize(conversion.document));
    for (size_t i = 0; i < conversion.views.size(); ++i) {
        result.set_view(i, conversion.views[i]);
    }
    for (size_t i = 0; i < conversion.primitives.size(); ++i) {
        result.set_primitive(i, conversion.primitives[i]);
    }
    return result;
}

sp::Scene read(const sp::Call& call, const sp::Source& source) {
    Assimp::Importer importer;
    auto* files = new SourceFiles(source);
    importer.SetIOHandler(files); // takes it over
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    const std::string extension = extension_of(files->input_name());

    WarningNotes warnings(call);
    const aiScene* scene = &load(importer, *files);
    std::vector<std::string> labels;
    if (extension == "dae" || extension == "zae") {
        // Collada's ids are unique and its names need not be. Then link by the first and show the second.
        collect_names(*scene->mRootNode, labels);
        if (is_ambiguous(*scene, labels)) {
            importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, false);
            scene = &load(importer, *files);
        }
    }
    for (const std::string& name : files->missing()) {
        call.note("file not found: " + text_of(name));
    }
    if (extension == "ply") {
        note_unread_ply_properties(call, files->input().text());
    }
    return convert({call, source, *scene, extension, std::move(labels)});
}

/// All that Assimp reads but glTF, which it would damage.
std::string extensions() {
    std::string patterns; // like "*.3ds;*.obj"
    Assimp::Importer().GetExtensionList(patterns);
    std::istringstream stream(patterns);
    std::set<std::string> unique;
    for (std::string pattern; std::getline(stream, pattern, ';');) {
        unique.insert(extension_of(pattern));
    }
    std::string list;
    for (const std::string& extension : unique) {
        if (extension != "gltf" && extension != "glb" && extension != "vrm") {
            list += (list.empty() ? "" : ",") + extension;
        }
    }
    return list;
}

} // namespace
} // namespace formats

SCENEPRESS_PLUGIN(plugin) {
    static const std::string extensions = formats::extensions();
    plugin.add(sp::Reader{.name = "assimp", .extensions = extensions.c_str(), .read = formats::read});
}
