#include "document.hpp"

#include <boost/json/serialize.hpp>

namespace textures {
namespace {

void set_listed(json::object& root, std::string_view list, std::string_view name, bool listed) {
    json::array& names = root.emplace(list, json::array()).first->value().as_array();
    const auto* found = std::ranges::find(names, json::value(name));
    if (listed && found == names.end()) {
        names.emplace_back(name);
    } else if (!listed && found != names.end()) {
        names.erase(found);
    }
    if (names.empty()) {
        root.stable_erase(list);
    }
}

} // namespace

std::optional<size_t> source_of(const json::value& texture, std::string_view extension) {
    std::optional<size_t> image;
    sp::for_each_at(texture,
                    extension.empty() ? "/source" : "/extensions/" + std::string(extension) + "/source",
                    [&](const json::value& index) { image = index.to_number<size_t>(); });
    return image;
}

void remove_source(json::value& texture, std::string_view extension) {
    if (extension.empty()) {
        texture.as_object().stable_erase("source");
        return;
    }
    json::object& extensions = texture.at("extensions").as_object();
    extensions.stable_erase(extension);
    if (extensions.empty()) {
        texture.as_object().stable_erase("extensions");
    }
}

Document::Document(const sp::SceneView& scene) : root(sp::parse_document(scene)), scene_(scene) {
    for (size_t i = 0; i < scene.view_count(); ++i) {
        views_.push_back(scene.view(i));
    }
}

size_t Document::count_references(std::string_view list, size_t index) const {
    size_t count = 0;
    sp::for_each_reference(root, list,
                           [&](const json::value& value) { count += value.to_number<size_t>() == index; });
    return count;
}

std::string Document::label(size_t image) const {
    std::string label = "image " + std::to_string(image);
    sp::for_each_at(root.at("images").at(image), "/name",
                    [&](const json::value& name) { label += " " + json::serialize(name); });
    return label;
}

void Document::set_file(size_t image, sp::Buffer file, const char* mime_type) {
    json::object& entry = list("images").at(image).as_object();
    if (count_references("/bufferViews", view_of(image)) > 1) {
        entry["bufferView"] = views_.size();
        list("bufferViews").emplace_back(json::object());
        views_.emplace_back();
    }
    entry["mimeType"] = mime_type;
    views_[view_of(image)] = std::move(file);
}

void Document::remove_item(std::string_view list, size_t index) {
    json::array& items = root.at_pointer(list).as_array();
    items.erase(items.begin() + index);
    sp::for_each_reference(root, list, [&](json::value& value) {
        value = value.to_number<size_t>() - (value.to_number<size_t>() > index);
    });
}

void Document::remove_image(size_t image) {
    if (!sp::first_unknown_extension(root).empty()) {
        return;
    }
    const size_t view = view_of(image);
    remove_item("/images", image);
    if (count_references("/bufferViews", view) == 0) {
        remove_item("/bufferViews", view);
        views_.erase(views_.begin() + static_cast<ptrdiff_t>(view));
    }
}

void Document::declare(std::string_view extension) {
    bool used = false;
    bool required = false;
    for (const json::value& texture : list("textures")) {
        used |= source_of(texture, extension).has_value();
        required |= source_of(texture, extension) && !source_of(texture) &&
                    (extension != dds_extension || !source_of(texture, webp_extension));
    }
    set_listed(root.as_object(), "extensionsUsed", extension, used);
    set_listed(root.as_object(), "extensionsRequired", extension, required);
}

sp::Scene Document::finish(const sp::Call& call) const {
    sp::Scene result = call.create_scene(json::serialize(root));
    for (size_t i = 0; i < views_.size(); ++i) {
        result.set_view(i, views_[i]);
    }
    for (size_t i = 0; i < scene_.primitive_count(); ++i) {
        result.set_primitive(i, scene_.primitive(i));
    }
    return result;
}

} // namespace textures
