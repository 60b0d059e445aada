#include "convert.hpp"
#include "files.hpp"
#include "isolation.hpp"
#include "mtl.hpp"
#include "origin.hpp"
#include "ply.hpp"
#include "stl.hpp"
#include "units.hpp"
#include "warnings.hpp"

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <boost/json/serialize.hpp>

#include <atomic>
#include <sstream>

namespace formats {
namespace {

/// Returns whether the mesh has polygons. Assimp's own validation would refuse point clouds.
bool check_faces(const aiMesh& mesh) {
    std::atomic<bool> polygons = false;
    sp::parallel_for(mesh.mFaces ? mesh.mNumFaces : 0, 1 << 15, [&](size_t begin, size_t end) {
        for (const aiFace& face : std::span(mesh.mFaces + begin, end - begin)) {
            if (face.mNumIndices > 3) {
                polygons.store(true, std::memory_order_relaxed);
            }
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
                if (index >= mesh.mNumVertices) {
                    throw sp::Error("mesh \"" + text_of(view_of(mesh.mName)) + "\": index " +
                                    std::to_string(index) + " is past its " +
                                    std::to_string(mesh.mNumVertices) + " vertices");
                }
            }
        }
    });
    return polygons;
}

bool is_whole(const aiNode* node) {
    return node && std::all_of(node->mChildren, node->mChildren + node->mNumChildren, is_whole);
}

const aiScene& result_of(const Assimp::Importer& importer) {
    const aiScene* scene = importer.GetScene();
    if (!scene && std::string_view(importer.GetErrorString()).ends_with(std::bad_alloc().what())) {
        throw sp::Error(
            "Assimp ran out of the memory allowed for a file of this size; it is probably damaged");
    }
    if (!scene) {
        throw sp::Error(text_of(importer.GetErrorString()));
    }
    if (!is_whole(scene->mRootNode)) {
        throw sp::Error("Assimp gave no complete tree of nodes for it");
    }
    return *scene;
}

void load(Assimp::Importer& importer, const SourceFiles& files) {
    importer.ReadFile(files.input_name(), 0);
    files.throw_refusal();
}

/// Assimp's floats tell at almost no cost whether a scene is far from zero, so only such files are read
/// again.
void restore_precision(Assimp::Importer& importer, SourceFiles& files, const sp::Call& call) {
    const auto origin = choose_origin(result_of(importer));
    if (!origin) {
        return;
    }
    const ExactPositions positions(files.input(), extension_of(files.input_name()));
    if (positions.fit_in_floats()) {
        return;
    }
    if (positions.numbered_file()) {
        const MutedWarnings already_given;
        files.replace_input(positions.numbered_file());
        load(importer, files);
    }
    move_to(*origin, positions, result_of(importer));
    call.note("nodes were given an origin near their vertices, which are too far from zero for floats",
              std::ranges::count(origin->moves, true));
}

const aiScene& triangulate(Assimp::Importer& importer, const PlyFaces& ply_faces = {}) {
    const aiScene& scene = result_of(importer);
    const auto with_polygons = std::count_if(scene.mMeshes, scene.mMeshes + scene.mNumMeshes,
                                             [](const aiMesh* mesh) { return check_faces(*mesh); });
    ply_faces.restore(scene);
    if (with_polygons > 0) {
        importer.ApplyPostProcessing(aiProcess_Triangulate);
    }
    return result_of(importer);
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

void add_scene(Conversion& conversion) {
    conversion.document["asset"] = {{"version", "2.0"}};
    add_nodes(conversion,
              to_metres_y_up(conversion.call, conversion.source, conversion.scene, conversion.extension));
    add_animations(conversion);
}

SceneParts finish(Conversion& conversion) {
    if (conversion.primitives.empty() && !conversion.document.contains("animations") &&
        !conversion.scene.HasCameras() && !conversion.scene.HasLights()) {
        throw sp::Error("found no geometry, animation, camera or light in it");
    }
    return {json::serialize(conversion.document), std::move(conversion.views),
            std::move(conversion.primitives)};
}

SceneParts scene_of_stl(const sp::Call& call, const sp::Source& source, sp::Primitive primitive) {
    const std::string name = name_of(source);
    aiScene empty;
    empty.mRootNode = new aiNode(name);
    Conversion conversion{call, source, empty, "stl"};
    add_scene(conversion);
    const size_t material =
        conversion.add("materials", {{"pbrMetallicRoughness", json::object{{"metallicFactor", 0}}}});
    conversion.item("nodes", conversion.nodes.begin()->second)["mesh"] =
        conversion.add("meshes", {{"name", text_of(name)},
                                  {"primitives", json::array(1, json::object{{"material", material}})}});
    conversion.primitives.push_back(std::move(primitive));
    return finish(conversion);
}

SceneParts import_with(Assimp::Importer& importer, const sp::Call& call, const sp::Source& source) {
    auto owned_files = std::make_unique<SourceFiles>(source);
    SourceFiles& files = *owned_files;
    importer.SetIOHandler(owned_files.release());
    const std::string extension = extension_of(files.input_name());
    const PlyFaces ply_faces = extension == "ply" ? scan_ply(call, files.input().text()) : PlyFaces();

    WarningNotes warnings(call);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    load(importer, files);
    if (extension == "obj" || extension == "ply" || extension == "stl") {
        restore_precision(importer, files, call);
    }
    const aiScene* scene = &triangulate(importer, ply_faces);
    if (extension == "obj") {
        apply_texture_options(call, *scene);
    }
    std::vector<std::string> labels;
    if (extension == "dae" || extension == "zae") {
        // Collada's ids are unique and its names need not be. Then link by the first and show the second.
        collect_names(*scene->mRootNode, labels);
        if (is_ambiguous(*scene, labels)) {
            importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, false);
            load(importer, files);
            scene = &triangulate(importer);
        }
    }
    for (const std::string& name : files.missing()) {
        call.warn("file not found: " + text_of(name));
    }
    Conversion conversion{call, source, *scene, extension, std::move(labels)};
    add_scene(conversion);
    return finish(conversion);
}

SceneParts read_parts(const sp::Call& call, const sp::Source& source) {
    if (extension_of(source.path()) == "stl") {
        const sp::Buffer file = source.open();
        const sp::Buffer whole = whole_stl(file);
        call.note("bytes after the last triangle left out", file.size() - whole.size());
        if (auto primitive = read_plain_stl(call, whole.text())) {
            return scene_of_stl(call, source, std::move(*primitive));
        }
    }
    Assimp::Importer importer; // out here, so that the fork ends without freeing its scene face by face
    return read_isolated(call, source, [&] { return import_with(importer, call, source); });
}

sp::Scene read(const sp::Call& call, const sp::Source& source) {
    const SceneParts parts = read_parts(call, source);
    sp::Scene scene = call.create_scene(parts.json);
    for (size_t i = 0; i < parts.views.size(); ++i) {
        scene.set_view(i, parts.views[i]);
    }
    for (size_t i = 0; i < parts.primitives.size(); ++i) {
        scene.set_primitive(i, parts.primitives[i]);
    }
    return scene;
}

std::string extensions() {
    // Assimp would damage glTF. The others mostly name files that are no scenes, and would fail a folder's
    // batch.
    const std::set<std::string> left_out{"gltf", "glb", "vrm",  "acc", "mot", "prj",
                                         "raw",  "scn", "step", "stp", "uc",  "xml"};
    std::string patterns; // like "*.3ds;*.obj"
    Assimp::Importer().GetExtensionList(patterns);
    std::istringstream stream(patterns);
    std::set<std::string> unique;
    for (std::string pattern; std::getline(stream, pattern, ';');) {
        unique.insert(extension_of(pattern));
    }
    std::string list;
    for (const std::string& extension : unique) {
        if (!left_out.contains(extension)) {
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
