#include "append.hpp"

#include <scenepress/sdk/document.hpp>

#include <boost/json/serialize.hpp>

#include <set>

namespace {

namespace json = boost::json;

json::array& list_at(json::value& document, std::string_view list) {
    json::value* items = nullptr;
    sp::for_each_at(document, list, [&](json::value& found) { items = &found; });
    return (items ? *items : document.set_at_pointer(list, json::array())).as_array();
}

void move_items(json::value& from, json::value& to, std::string_view list) {
    sp::for_each_at(from, std::string(list) + "/*",
                    [&](json::value& item) { list_at(to, list).push_back(std::move(item)); });
}

size_t default_scene(const json::value& document) {
    const json::value* index = document.as_object().if_contains("scene");
    return index ? index->to_number<size_t>() : 0;
}

void join_default_scenes(json::value& from, json::value& to, size_t index) {
    if (sp::list_size(from, "/scenes") > 0 && sp::list_size(to, "/scenes") > 0) {
        json::array& scenes = list_at(from, "/scenes");
        move_items(scenes.at(index), list_at(to, "/scenes").at(default_scene(to)), "/nodes");
        scenes.erase(scenes.begin() + index);
    }
}

void join_names(const json::value& from, json::value& to, std::string_view list) {
    sp::for_each_at(from, std::string(list) + "/*", [&](const json::value& name) {
        if (json::array& names = list_at(to, list); std::ranges::count(names, name) == 0) {
            names.push_back(name);
        }
    });
}

void join_copyrights(const json::value& from, json::value& to) {
    sp::for_each_at(from, "/asset/copyright", [&](const json::value& notice) {
        json::value& joined = to.as_object()["asset"].as_object()["copyright"];
        if (!joined.is_string()) {
            joined = notice;
        } else if (joined.get_string().find(notice.as_string()) == json::string::npos) {
            joined.get_string().append("; ").append(notice.as_string());
        }
    });
}

void append(json::value from, json::value& to) {
    if (const std::string unknown = sp::first_unknown_extension(from); !unknown.empty()) {
        throw sp::Error("only the first input may use the unknown extension " + unknown +
                        ", since the others' objects are renumbered");
    }
    const size_t scene = default_scene(from);
    sp::renumber(from, [&](std::string_view list, size_t index) { return index + sp::list_size(to, list); });
    join_default_scenes(from, to, scene);
    std::set<std::string_view> lists{"/animations"};
    for (const sp::Reference& reference : sp::references) {
        lists.insert(reference.list);
    }
    for (const std::string_view list : lists) {
        move_items(from, to, list);
    }
    join_names(from, to, "/extensionsUsed");
    join_names(from, to, "/extensionsRequired");
    join_copyrights(from, to);
}

} // namespace

std::string merged_document(std::span<const sp::SceneView> scenes) {
    json::value document = sp::parse_document(scenes[0]);
    for (const sp::SceneView& scene : scenes.subspan(1)) {
        append(sp::parse_document(scene), document);
    }
    return json::serialize(document);
}
