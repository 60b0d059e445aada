#include "textures.hpp"

#include <scenepress/sdk/document.hpp>

#include <set>

namespace stats {

scenepress::TextureMemory texture_memory(const sp::SceneView& scene) {
    using boost::json::value;
    const value document = sp::parse_document(scene);
    std::set<size_t> images;
    sp::for_each_at(document, "/textures/*", [&](const value& texture) {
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
        const sp::Buffer file =
            scene.view(document.at("images").at(image).at("bufferView").to_number<size_t>());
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
