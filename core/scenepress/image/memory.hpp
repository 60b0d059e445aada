#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace scenepress {

struct TextureMemory {
    uint64_t uncompressed = 0; ///< as 8-bit RGBA, with a full chain of mips
    uint64_t stored = 0;       ///< less than that for BC7
};

/// What an image takes in GPU memory, from its header alone. One that we cannot read counts as its file's
/// size.
TextureMemory texture_memory(std::span<const std::byte> file);

} // namespace scenepress
