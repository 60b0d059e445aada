// PNG, JPEG and WebP files as 8-bit RGBA. Failures throw scenepress::Error, with no file name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace scenepress {

/// The longest side that is decoded, which is also the longest that every desktop GPU samples.
constexpr uint32_t max_image_side = 16384;

/// Rows of RGBA from the top down, with no padding and alpha not premultiplied.
struct Image {
    Image() = default;
    /// Transparent black. Throws if a side is 0 or past `max_image_side`.
    Image(uint32_t columns, uint32_t rows);

    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<uint8_t> pixels;
};

enum class ImageFormat { unknown, png, jpeg, webp };

/// By the file's first bytes.
ImageFormat image_format(std::span<const std::byte> file);

/// Safe on untrusted bytes. Colour profiles and gamma are ignored, as glTF requires.
Image decode_image(std::span<const std::byte> file);

/// Leaves out the alpha channel of an opaque image.
std::vector<std::byte> encode_png(const Image& image);

} // namespace scenepress
