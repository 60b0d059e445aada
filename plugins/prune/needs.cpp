#include "needs.hpp"

#include "../common/uv_sets.hpp"

#include <scenepress/sdk/document.hpp>

#include <set>

Needs::Needs(const sp::SceneView& scene) : scene_(scene) {
    boost::json::value document = sp::parse_document(scene);
    std::set<size_t> skinned_meshes;
    sp::for_each_at(document, "/nodes/*", [&](const boost::json::value& node) {
        if (node.as_object().contains("skin") && node.as_object().contains("mesh")) {
            skinned_meshes.insert(node.at("mesh").to_number<size_t>());
        }
    });
    size_t mesh = 0;
    sp::for_each_at(document, "/meshes/*/primitives", [&](const boost::json::value& primitives) {
        is_skinned_.insert(is_skinned_.end(), primitives.as_array().size(), skinned_meshes.contains(mesh++));
    });
}

void Needs::check_removal(size_t index, const std::string& name, const sp::PrimitiveView& rest) const {
    const auto refuse_if = [&](bool needed, const std::string& by) {
        if (needed) {
            throw sp::Error(scene_.label(index) + ": " + name + " is needed by " + by +
                            "; `except` can leave this mesh out");
        }
    };
    const auto set = common::uv_set(name);
    refuse_if(set && scene_.uv_scale(index, *set) > 0, "a texture of its material");
    refuse_if((name == "JOINTS_0" || name == "WEIGHTS_0") && is_skinned_.at(index), "its skin");

    // glTF numbers sets without gaps, and pairs joints with weights.
    const std::string kind = name.substr(0, name.find('_') + 1);
    const std::string number = name.substr(kind.size());
    if (kind == "TEXCOORD_" || kind == "COLOR_" || kind == "JOINTS_" || kind == "WEIGHTS_") {
        const std::string next = kind + std::to_string(std::strtoul(number.c_str(), nullptr, 10) + 1);
        refuse_if(rest.has(next), next);
    }
    if (kind == "JOINTS_" || kind == "WEIGHTS_") {
        const std::string partner = (kind == "JOINTS_" ? "WEIGHTS_" : "JOINTS_") + number;
        refuse_if(rest.has(partner), partner);
    }
}
