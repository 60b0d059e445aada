#include "scenepress/image/memory.hpp"

#include "scenepress/image/dds.hpp"

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <memory>

namespace scenepress {
namespace {

/// Not positive if the header cannot be read.
std::pair<int, int> size_of(std::span<const std::byte> file) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(file.data());
    const ImageFormat format = image_format(file);
    std::pair<int, int> size{};
    if (format == ImageFormat::png && file.size() >= 24) {
        size = {png_get_int_32(bytes + 16), png_get_int_32(bytes + 20)};
    } else if (format == ImageFormat::jpeg) {
        const std::unique_ptr<void, decltype(&tj3Destroy)> decoder(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
        tj3DecompressHeader(decoder.get(), bytes, file.size());
        size = {tj3Get(decoder.get(), TJPARAM_JPEGWIDTH), tj3Get(decoder.get(), TJPARAM_JPEGHEIGHT)};
    } else if (format == ImageFormat::webp) {
        WebPGetInfo(bytes, file.size(), &size.first, &size.second);
    }
    return size;
}

uint64_t rgba_bytes(uint32_t width, uint32_t height) {
    uint64_t bytes = 0;
    for (size_t level = 0; level < mip_count(width, height); ++level) {
        bytes += uint64_t{4} * mip_side(width, level) * mip_side(height, level);
    }
    return bytes;
}

} // namespace

TextureMemory texture_memory(std::span<const std::byte> file) {
    if (is_bc7_dds(file)) {
        const Dds dds = parse_dds(file);
        TextureMemory memory{rgba_bytes(dds.width, dds.height)};
        for (const auto& mip : dds.mips) {
            memory.stored += mip.size();
        }
        return memory;
    }
    const auto [width, height] = size_of(file);
    const uint64_t bytes = width > 0 && height > 0 ? rgba_bytes(width, height) : file.size();
    return {bytes, bytes};
}

} // namespace scenepress
