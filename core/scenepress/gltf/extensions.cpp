#include "scenepress/gltf/extensions.hpp"

#include "scenepress/io/utf8.hpp"

#include <scenepress/sdk/references.hpp>

namespace scenepress::gltf {
namespace {

constexpr std::string_view storage_extensions[] = {geometry_extension,     gct_extension, draco_extension,
                                                   quantization_extension, khr_meshopt,   ext_meshopt};

/// glTF's own words for indices of other things.
constexpr std::string_view other_keys[] = {"camera", "children", "image",   "light", "material", "mesh",
                                           "node",   "nodes",    "sampler", "skin",  "texCoord", "texture"};

bool is_among(std::string_view name, std::span<const std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

void collect_numbers(const json::value& value, bool of_views, PossibleReferences& found) {
    if (const int64_t* number = value.if_int64(); number && *number >= 0) {
        found.any.insert(*number);
        if (of_views) {
            found.views.insert(*number);
        }
    } else if (const json::array* items = value.if_array()) {
        for (const json::value& item : *items) {
            collect_numbers(item, of_views, found);
        }
    } else if (const json::object* members = value.if_object()) {
        for (const auto& member : *members) {
            if (member.value().is_object() || !is_among(member.key(), other_keys)) {
                const bool names_views = lower_case(member.key()).find("view") != std::string::npos;
                collect_numbers(member.value(), of_views || names_views, found);
            }
        }
    }
}

void search(const json::value& value, bool is_extensions, PossibleReferences& found);

void search(const json::object& object, bool is_extensions, PossibleReferences& found) {
    for (const auto& member : object) {
        if (is_extensions && !sp::is_known_extension(member.key())) {
            collect_numbers(member.value(), false, found);
        } else if (member.value().is_structured() && member.key() != "extras") {
            search(member.value(), member.key() == "extensions", found);
        }
    }
}

void search(const json::value& value, bool is_extensions, PossibleReferences& found) {
    if (const json::object* object = value.if_object()) {
        search(*object, is_extensions, found);
    } else if (const json::array* items = value.if_array()) {
        for (const json::value& item : *items) {
            search(item, false, found);
        }
    }
}

} // namespace

void accept_extensions(json::object& root) {
    for (const std::string_view list : {"extensionsUsed", "extensionsRequired"}) {
        json::array kept;
        for (const json::value& entry : array_at(root, list)) {
            if (!entry.is_string()) {
                throw Error("`" + std::string(list) + "` must hold names");
            }
            const std::string_view name = entry.get_string();
            if (is_among(name, storage_extensions)) {
                continue;
            }
            if (list == "extensionsRequired" && !sp::is_known_extension(name)) {
                throw Error("requires the extension " + std::string(name) +
                            ", which scenepress does not know");
            }
            kept.push_back(entry);
        }
        if (kept.empty()) {
            root.stable_erase(list);
        } else {
            root[list] = std::move(kept);
        }
    }
}

json::object take_storage_extensions(json::object& owner) {
    json::object taken(owner.storage());
    if (object_at(owner, "extensions").empty()) {
        return taken;
    }
    json::object& extensions = owner["extensions"].get_object();
    for (const std::string_view name : storage_extensions) {
        if (extensions.contains(name)) {
            taken[name] = take(extensions, name);
        }
    }
    if (extensions.empty()) {
        owner.stable_erase("extensions");
    }
    return taken;
}

PossibleReferences possible_references(const json::object& root) {
    PossibleReferences found;
    search(root, false, found);
    return found;
}

} // namespace scenepress::gltf
