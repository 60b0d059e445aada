#include "scenepress/image/codecs.hpp"
#include "scenepress/scene/error.hpp"

#include <string_view>

namespace scenepress {

Image::Image(uint32_t columns, uint32_t rows) : width(columns), height(rows) {
    if (width == 0 || height == 0 || width > max_image_side || height > max_image_side) {
        throw Error("an image's sides must be from 1 to " + std::to_string(max_image_side) + " pixels, not " +
                    std::to_string(width) + "x" + std::to_string(height));
    }
    pixels.resize(size_t{width} * height * 4);
}

ImageFormat image_format(std::span<const std::byte> file) {
    const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
    if (text.starts_with("\x89PNG\r\n\x1a\n")) {
        return ImageFormat::png;
    }
    if (text.starts_with("\xff\xd8\xff")) {
        return ImageFormat::jpeg;
    }
    if (text.size() >= 12 && text.starts_with("RIFF") && text.substr(8, 4) == "WEBP") {
        return ImageFormat::webp;
    }
    return ImageFormat::unknown;
}

Image decode_image(std::span<const std::byte> file) {
    switch (image_format(file)) {
    case ImageFormat::png:
        return decode_png(file);
    case ImageFormat::jpeg:
        return decode_jpeg(file);
    case ImageFormat::webp:
        return decode_webp(file);
    case ImageFormat::unknown:
        break;
    }
    throw Error("not a PNG, JPEG or WebP image");
}

} // namespace scenepress
