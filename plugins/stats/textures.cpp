#include "textures.hpp"

#include <scenepress/sdk/references.hpp>

#include <boost/json/parse.hpp>

#include <set>

namespace stats {

scenepress::TextureMemory texture_memory(const sp::SceneView& scene) {
    using boost::json::value;
    const std::string textures = scene.json("/textures"); // the whole document may be vast
    std::set<size_t> images;
    const value list = boost::json::parse(textures.empty() ? "[]" : textures, {}, {.max_depth = 512});
    sp::for_each_at(list, "/*", [&](const value& texture) {
        const value* shown = nullptr;
        for (const char* path : {"/extensions/*/source", "/source", "/extensions/MSFT_texture_dds/source"}) {
            sp::for_each_at(texture, path, [&](const value& image) { shown = &image; });
        }
        if (shown) {
            images.insert(shown->to_number<size_t>());
        }
    });
    scenepress::TextureMemory total;
    for (const size_t image : images) {
        const value view = boost::json::parse(scene.json("/images/" + std::to_string(image) + "/bufferView"));
        const sp::Buffer file = scene.view(view.to_number<size_t>());
        try {
            const scenepress::TextureMemory memory = scenepress::texture_memory(file.as<std::byte>());
            total.uncompressed += memory.uncompressed;
            total.stored += memory.stored;
        } catch (const std::runtime_error& error) {
            throw sp::Error("image " + std::to_string(image) + ": " + error.what());
        }
    }
    return total;
}

} // namespace stats
