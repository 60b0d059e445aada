// DDS files that hold one 2D BC7 texture.
#pragma once

#include "scenepress/image/image.hpp"

#include <algorithm>

namespace scenepress {

struct Dds {
    uint32_t width = 0;
    uint32_t height = 0;
    bool srgb = false;
    std::vector<std::span<const std::byte>> mips; ///< the largest first; they point into the file
};

constexpr uint32_t mip_side(uint32_t side, size_t level) {
    return std::max(side >> level, 1u);
}

/// The length of a full chain, down to 1 x 1.
size_t mip_count(uint32_t width, uint32_t height);

bool is_bc7_dds(std::span<const std::byte> file);

/// Safe on untrusted bytes. Throws scenepress::Error, with no file name.
Dds parse_dds(std::span<const std::byte> file);

/// What goes before the blocks of a full chain of mips.
std::vector<std::byte> dds_header(uint32_t width, uint32_t height, bool srgb);

} // namespace scenepress
