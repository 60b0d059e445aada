#pragma once

#include "scenepress/image/bc7.hpp"

namespace textures {

namespace bc7 = scenepress::bc7;

constexpr int max_effort = 4;

/// Seeks the least squared error over red, green, blue and alpha. An alpha of 255 stays exact, and so does a
/// block of one colour. Each block's bytes depend on its own texels and `effort`, from 1 up, and on nothing
/// else.
void encode_blocks(std::span<const bc7::Texels> texels, int effort, std::span<bc7::Block> blocks);

} // namespace textures
