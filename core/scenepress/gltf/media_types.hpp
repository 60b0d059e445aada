#pragma once

#include <string_view>

namespace scenepress::gltf {

struct MediaType {
    std::string_view name;
    std::string_view file_extension;
    size_t signature_offset;
    std::string_view signature;
};

/// By an image's first bytes, since files are often misnamed. Null for a kind that is not known.
inline const MediaType* recognize_image(std::string_view bytes) {
    static constexpr MediaType types[] = {
        {"image/png", ".png", 0, "\x89PNG"},    {"image/jpeg", ".jpg", 0, "\xFF\xD8\xFF"},
        {"image/webp", ".webp", 8, "WEBP"},     {"image/ktx2", ".ktx2", 0, "\xABKTX 20"},
        {"image/avif", ".avif", 4, "ftypavif"}, {"image/vnd-ms.dds", ".dds", 0, "DDS "},
    };
    for (const MediaType& type : types) {
        if (bytes.size() > type.signature_offset &&
            bytes.substr(type.signature_offset).starts_with(type.signature)) {
            return &type;
        }
    }
    return nullptr;
}

} // namespace scenepress::gltf
