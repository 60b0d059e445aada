#include "scenepress/gltf/check_document.hpp"

#include "scenepress/scene/parallel.hpp"

#include <scenepress/sdk/references.hpp>

namespace scenepress::gltf {
namespace {

void check_version(const json::value& root) {
    const json::object* object = root.if_object();
    if (!object || !object->contains("asset")) {
        throw Error("is not glTF: it has no `asset`");
    }
    const json::object& asset = object_at(*object, "asset");
    const std::string_view version = text_at(asset, asset.contains("minVersion") ? "minVersion" : "version");
    if (asset.contains("minVersion") ? version != "2.0" : !version.starts_with("2.")) {
        throw Error("needs glTF version \"" + std::string(version) + "\"; only version 2.0 is read");
    }
}

void check_objects(const json::object& owner, std::string_view list) {
    if (!std::ranges::all_of(array_at(owner, list), &json::value::is_object)) {
        throw Error("`" + std::string(list) + "` must hold objects");
    }
}

void check_lists(const json::object& root) {
    for (const std::string_view list :
         {"accessors", "animations", "buffers", "bufferViews", "cameras", "images", "materials", "meshes",
          "nodes", "samplers", "scenes", "skins", "textures"}) {
        check_objects(root, list);
    }
    for (size_t i = 0; const json::value& mesh : array_at(root, "meshes")) {
        located(place("mesh", i++), [&] { check_objects(mesh.get_object(), "primitives"); });
    }
    for (size_t i = 0; const json::value& node : array_at(root, "nodes")) {
        located(place("node", i++), [&] { array_at(node.get_object(), "children"); });
    }
}

void check_reference(json::value& root, const sp::Reference& reference) {
    const size_t size = sp::list_size(root, reference.list);
    const std::string_view list = reference.list.substr(reference.list.rfind('/') + 1);
    const size_t star = std::min(reference.path.find("/*"), reference.path.size());
    const std::string_view owners = reference.path.substr(0, star + 2);
    const std::string_view rest = reference.path.substr(owners.size());
    size_t owner_index = 0;
    sp::for_each_at(root, owners, [&](json::value& owner) {
        const auto pointer = [&] {
            return std::string(owners.substr(0, star)) +
                   (rest.empty() ? "" : "/" + std::to_string(owner_index)) + std::string(rest);
        };
        sp::for_each_at(owner, rest, [&](json::value& index) {
            index = static_cast<int64_t>(
                located(pointer, [&] { return checked_index(to_integer(index, "index"), size, list); }));
        });
        ++owner_index;
    });
}

} // namespace

void check_document(json::value& root) {
    check_version(root);
    check_lists(root.get_object());
    const std::span references = sp::references; // no two lead to the same value
    const bool is_large = sp::list_size(root, "/nodes") > 1000;
    parallel_for(references.size(), is_large ? 1 : references.size(), [&](size_t begin, size_t end) {
        for (const sp::Reference& reference : references.subspan(begin, end - begin)) {
            check_reference(root, reference);
        }
    });
}

} // namespace scenepress::gltf
