#pragma once

#include "scenepress/image/image.hpp"

namespace textures {

using scenepress::Image;

/// What an image's red, green and blue mean.
enum class Content { colour, normals, data };

/// Each new texel is the mean of the area that it covers: in linear light for colour, and at unit length for
/// normals.
Image shrink(const Image& image, uint32_t width, uint32_t height, Content content);

/// The share of the texels whose alpha is at least `cutoff`.
double coverage(const Image& image, int cutoff);

/// Bends alpha so that the coverage comes as near to `wanted` as it can. 0 and 255 stay as they are.
Image with_coverage(Image image, int cutoff, double wanted);

} // namespace textures
