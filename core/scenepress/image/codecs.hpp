// The decoders behind decode_image.
#pragma once

#include "scenepress/image/image.hpp"

namespace scenepress {

Image decode_png(std::span<const std::byte> file);
Image decode_jpeg(std::span<const std::byte> file);
Image decode_webp(std::span<const std::byte> file);

} // namespace scenepress
