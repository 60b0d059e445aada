#include "unused.hpp"

#include <scenepress/sdk/document.hpp>

#include <boost/json/serialize.hpp>

#include <map>

namespace {

namespace json = boost::json;

constexpr std::string_view lights = "/extensions/KHR_lights_punctual/lights";
constexpr std::string_view prunable[] = {"/nodes",  "/meshes",    "/skins",      "/cameras",
                                         lights,    "/materials", "/textures",   "/samplers",
                                         "/images", "/accessors", "/bufferViews"};

using Marks = std::map<std::string_view, std::vector<bool>>;

class Marker {
public:
    explicit Marker(json::value& document) : document_(document) {
        for (const std::string_view list : prunable) {
            used_[list].resize(sp::list_size(document, list));
        }
    }

    Marks find_used() {
        mark_all("/scenes");
        mark_all("/animations");
        if (sp::list_size(document_, "/scenes") == 0) { // a library of meshes
            mark_all("/nodes");
            mark_all("/meshes");
        }
        sp::renumber_pointers(document_, [&](std::string_view list, size_t index) {
            mark(list, index);
            return index;
        });
        while (!pending_.empty()) {
            const auto [list, index] = pending_.back();
            pending_.pop_back();
            follow(list, index);
        }
        return std::move(used_);
    }

private:
    void mark(std::string_view list, size_t index) {
        const auto marks = used_.find(list);
        if (marks != used_.end() && index < marks->second.size() && !marks->second[index]) {
            marks->second[index] = true;
            pending_.emplace_back(marks->first, index);
        }
    }

    void mark_all(std::string_view list) {
        for (size_t i = 0, size = sp::list_size(document_, list); i < size; ++i) {
            mark(list, i);
            follow(list, i);
        }
    }

    void follow(std::string_view list, size_t index) {
        const json::value& item = document_.at_pointer(list).at(index);
        for (const sp::Reference& reference : sp::references) {
            if (reference.path.starts_with(list)) {
                sp::for_each_at(item, reference.path.substr(list.size() + 2),
                                [&](const json::value& to) { mark(reference.list, to.to_number<size_t>()); });
            }
        }
    }

    json::value& document_;
    Marks used_;
    std::vector<std::pair<std::string_view, size_t>> pending_;
};

void remove_unmarked(json::value& document, const Marks& used) {
    std::map<std::string_view, std::vector<size_t>> new_indices;
    for (const auto& [list, marks] : used) {
        sp::for_each_at(document, list, [&](json::value& items) {
            json::array kept;
            for (size_t i = 0; i < marks.size(); ++i) {
                new_indices[list].push_back(kept.size());
                if (marks[i]) {
                    kept.push_back(std::move(items.at(i)));
                }
            }
            items = std::move(kept);
        });
    }
    sp::renumber(document, [&](std::string_view list, size_t index) {
        const auto found = new_indices.find(list);
        return found != new_indices.end() && index < found->second.size() ? found->second[index] : index;
    });
    if (sp::list_size(document, lights) == 0) { // the extension must have one
        sp::for_each_at(document, "/extensions",
                        [](json::value& all) { all.as_object().erase("KHR_lights_punctual"); });
    }
}

} // namespace

sp::Scene without_unused(const sp::Call& call, const sp::SceneView& scene) {
    json::value document = sp::parse_document(scene);
    if (const std::string unknown = sp::first_unknown_extension(document); !unknown.empty()) {
        call.warn("scene not searched for unused objects, since " + unknown + " may refer to any of them");
        return sp::Scene::copy_of(scene);
    }
    const Marks used = Marker(document).find_used();
    std::vector<bool> used_primitives;
    for (size_t mesh = 0; const bool is_used : used.at("/meshes")) {
        used_primitives.insert(used_primitives.end(),
                               sp::list_size(document.at("meshes").at(mesh++), "/primitives"), is_used);
    }
    remove_unmarked(document, used);
    for (const auto& [list, marks] : used) {
        call.note("unused " + std::string(list.substr(list.rfind('/') + 1)) + " removed",
                  std::ranges::count(marks, false));
    }

    sp::Scene result = call.create_scene(json::serialize(document));
    for (size_t i = 0, next = 0; i < scene.primitive_count(); ++i) {
        if (used_primitives[i]) {
            result.set_primitive(next++, scene.primitive(i));
        }
    }
    for (size_t i = 0, next = 0; i < scene.view_count(); ++i) {
        if (used.at("/bufferViews")[i]) {
            result.set_view(next++, scene.view(i));
        }
    }
    return result;
}
