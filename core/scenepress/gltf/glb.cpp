#include "scenepress/gltf/glb.hpp"

#include "scenepress/scene/error.hpp"

#include <cstring>

namespace scenepress::gltf {
namespace {

constexpr std::string_view magic = "glTF";
constexpr std::string_view json_chunk = "JSON";
constexpr std::string_view binary_chunk{"BIN\0", 4};
constexpr size_t header_size = 12;
constexpr size_t chunk_header_size = 8;

uint32_t word_at(const Buffer& file, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, file.data() + offset, sizeof(word));
    return word;
}

std::string word(uint64_t value) {
    const auto narrow = static_cast<uint32_t>(value);
    return {reinterpret_cast<const char*>(&narrow), sizeof(narrow)};
}

void require_size(const Buffer& file, size_t size) {
    if (file.size() < size) {
        throw Error("the file is cut short: it has " + std::to_string(file.size()) + " bytes, and needs " +
                    std::to_string(size));
    }
}

Container split_glb(const Buffer& file) {
    require_size(file, header_size + chunk_header_size);
    if (const uint32_t version = word_at(file, 4); version != 2) {
        throw Error("is GLB version " + std::to_string(version) + "; only version 2 is read");
    }
    const size_t length = word_at(file, 8);
    require_size(file, length);
    Container container;
    for (size_t offset = header_size; offset + chunk_header_size <= length;) {
        const size_t size = word_at(file, offset);
        const std::string_view type = file.text().substr(offset + 4, 4);
        offset += chunk_header_size;
        require_size(file, offset + size);
        if (type == json_chunk && !container.json) {
            const Buffer padded = file.slice(offset, size); // some writers pad with zeros
            container.json = padded.slice(0, padded.text().find_last_not_of('\0') + 1);
        } else if (type == binary_chunk && !container.binary) {
            container.binary = file.slice(offset, size);
        }
        offset += size;
    }
    if (!container.json) {
        throw Error("the GLB has no JSON chunk");
    }
    return container;
}

} // namespace

Container split_container(const Buffer& file) {
    const std::string_view text = file.text();
    if (text.empty()) {
        throw Error("the file is empty");
    }
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw Error("is saved as UTF-16, but glTF must be UTF-8");
    }
    Container container = text.starts_with(magic) ? split_glb(file) : Container{file};
    if (constexpr std::string_view mark = "\xEF\xBB\xBF"; container.json.text().starts_with(mark)) {
        container.json = container.json.slice(mark.size(), container.json.size() - mark.size());
    }
    return container;
}

GlbFrame frame_glb(uint64_t json_size, uint64_t binary_size) {
    const uint64_t json_start = header_size + chunk_header_size;
    const uint64_t binary_header = binary_size ? chunk_header_size : 0;
    const uint64_t binary_start =
        round_up(json_start + json_size + binary_header, binary_size ? cluster_alignment : 4);
    const uint64_t length = binary_start + binary_size;
    if (length > UINT32_MAX) {
        throw Error("would take " + std::to_string(length) +
                    " bytes, but a .glb file holds under 4 GiB; write a .gltf file instead");
    }
    const uint64_t padded_json = binary_start - binary_header - json_start;
    GlbFrame frame{std::string(magic) + word(2) + word(length) + word(padded_json) + std::string(json_chunk),
                   std::string(padded_json - json_size, ' ')};
    if (binary_size) {
        frame.middle += word(binary_size) + std::string(binary_chunk);
    }
    return frame;
}

} // namespace scenepress::gltf
