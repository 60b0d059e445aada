// The binary container: a header, a JSON chunk and a BIN chunk.
#pragma once

#include "scenepress/scene/buffer.hpp"

#include <string>

namespace scenepress::gltf {

/// The widest alignment of any view, in the buffer and in a .glb file.
constexpr size_t cluster_alignment = 128;

constexpr uint64_t round_up(uint64_t size, uint64_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

struct Container {
    Buffer json;
    Buffer binary; ///< null if there is none
};

/// Tells .glb from .gltf by the file's contents.
Container split_container(const Buffer& file);

/// What stands before the JSON text, and between it and the binary data.
struct GlbFrame {
    std::string head;
    std::string middle;
};

/// `binary_size` must be a multiple of 4. Throws if the file would be too large.
GlbFrame frame_glb(uint64_t json_size, uint64_t binary_size);

} // namespace scenepress::gltf
