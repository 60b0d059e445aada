#include "scenepress/image/codecs.hpp"
#include "scenepress/scene/error.hpp"

#include <webp/decode.h>

namespace scenepress {

Image decode_webp(std::span<const std::byte> file) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(file.data());
    int width = 0;
    int height = 0;
    if (!WebPGetInfo(bytes, file.size(), &width, &height)) {
        throw Error("damaged WebP image: its header cannot be read");
    }
    Image image(width, height);
    if (!WebPDecodeRGBAInto(bytes, file.size(), image.pixels.data(), image.pixels.size(), width * 4)) {
        throw Error("damaged or animated WebP image");
    }
    return image;
}

} // namespace scenepress
