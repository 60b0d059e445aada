#include "uv_sets.hpp"

#include <boost/json/parse.hpp>

namespace tangents {
namespace {

namespace json = boost::json;

json::array list(const sp::SceneView& scene, const std::string& pointer) {
    const std::string text = scene.json(pointer);
    return text.empty() ? json::array() : json::parse(text, {}, {.max_depth = 1024}).as_array();
}

std::optional<int64_t> integer_at(const json::value& value, const std::string& pointer) {
    boost::system::error_code error;
    const json::value* found = value.find_pointer(pointer, error);
    return found && found->is_number() ? std::optional(found->to_number<int64_t>(error)) : std::nullopt;
}

} // namespace

std::vector<int64_t> normal_map_sets(const sp::SceneView& scene) {
    const json::value materials = list(scene, "/materials");
    std::vector<int64_t> sets;
    for (const json::value& mesh : list(scene, "/meshes")) {
        for (const json::value& primitive : mesh.at("primitives").as_array()) {
            const std::string map =
                "/" + std::to_string(integer_at(primitive, "/material").value_or(-1)) + "/normalTexture";
            const auto transformed =
                integer_at(materials, map + "/extensions/KHR_texture_transform/texCoord");
            sets.push_back(transformed.value_or(integer_at(materials, map + "/texCoord").value_or(0)));
        }
    }
    return sets;
}

} // namespace tangents
