#include "scenepress/image/dds.hpp"

#include "scenepress/image/bc7.hpp"
#include "scenepress/scene/error.hpp"

#include <bit>

namespace scenepress {
namespace {

constexpr uint32_t bc7_unorm = 98;
constexpr uint32_t bc7_srgb = 99;

/// The magic word, DDS_HEADER and DDS_HEADER_DXT10, with the values that we write.
struct Header {
    std::array<char, 4> magic{'D', 'D', 'S', ' '};
    uint32_t size = 124;
    uint32_t flags = 0xA1007; // caps, height, width, pixel format, mip count and linear size are set
    uint32_t height = 0;
    uint32_t width = 0;
    uint32_t linear_size = 0;
    uint32_t depth = 0;
    uint32_t mip_count = 0;
    std::array<uint32_t, 11> reserved{};
    uint32_t format_size = 32;
    uint32_t format_flags = 4; // by its four characters
    std::array<char, 4> four_characters{'D', 'X', '1', '0'};
    std::array<uint32_t, 5> masks{};
    uint32_t caps = 0x401008; // a texture, with mips
    std::array<uint32_t, 4> more_caps{};
    uint32_t dxgi_format = 0;
    uint32_t dimension = 3; // 2D
    uint32_t cube_flags = 0;
    uint32_t array_size = 1;
    uint32_t alpha_mode = 0;
};
using HeaderBytes = std::array<std::byte, 148>;

Header read_header(std::span<const std::byte> file) {
    HeaderBytes bytes{};
    std::copy_n(file.begin(), std::min(file.size(), bytes.size()), bytes.begin());
    return std::bit_cast<Header>(bytes);
}

} // namespace

size_t mip_count(uint32_t width, uint32_t height) {
    return std::bit_width(std::max(width, height));
}

bool is_bc7_dds(std::span<const std::byte> file) {
    const Header header = read_header(file);
    const Header ours;
    return header.magic == ours.magic && header.four_characters == ours.four_characters &&
           (header.dxgi_format == bc7_unorm || header.dxgi_format == bc7_srgb) &&
           header.dimension == ours.dimension && header.cube_flags == 0 && header.array_size <= 1;
}

Dds parse_dds(std::span<const std::byte> file) {
    if (!is_bc7_dds(file)) {
        throw Error("not a DDS file with one 2D BC7 texture");
    }
    const Header header = read_header(file);
    if (std::min(header.width, header.height) == 0 ||
        std::max(header.width, header.height) > max_image_side ||
        header.mip_count > mip_count(header.width, header.height)) {
        throw Error("a DDS texture cannot be " + std::to_string(header.width) + "x" +
                    std::to_string(header.height) + " with " + std::to_string(header.mip_count) + " mips");
    }
    Dds dds{header.width, header.height, header.dxgi_format == bc7_srgb, {}};
    size_t offset = sizeof(Header);
    for (size_t level = 0; level < std::max(header.mip_count, 1u); ++level) {
        const size_t size = bc7::size_in_bytes(mip_side(dds.width, level), mip_side(dds.height, level));
        if (offset + size > file.size()) {
            throw Error("the DDS file is cut short in mip " + std::to_string(level));
        }
        dds.mips.push_back(file.subspan(offset, size));
        offset += size;
    }
    return dds;
}

std::vector<std::byte> dds_header(uint32_t width, uint32_t height, bool srgb) {
    const auto bytes = std::bit_cast<HeaderBytes>(
        Header{.height = height,
               .width = width,
               .linear_size = static_cast<uint32_t>(bc7::size_in_bytes(width, height)),
               .mip_count = static_cast<uint32_t>(mip_count(width, height)),
               .dxgi_format = srgb ? bc7_srgb : bc7_unorm});
    return {bytes.begin(), bytes.end()};
}

} // namespace scenepress
