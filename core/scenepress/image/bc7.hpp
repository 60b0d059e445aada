// The BC7 block format, as in the Khronos Data Format Specification's chapter on BPTC.
#pragma once

#include "scenepress/image/image.hpp"

#include <array>

namespace scenepress::bc7 {

using Block = std::array<std::byte, 16>;
using Rgba = std::array<uint8_t, 4>;
/// A block's 4 x 4 texels, row by row.
using Texels = std::array<Rgba, 16>;

/// Who has an extra low bit, common to all channels.
enum class LowBit { none, per_subset, per_endpoint };

struct Mode {
    int subsets;
    int partition_bits;
    int colour_bits; ///< per channel and endpoint, without the low bit
    int alpha_bits;
    LowBit low_bit;
    std::array<int, 2> index_bits; ///< a second set lets one channel vary by itself
};

inline constexpr std::array<Mode, 8> modes{{
    {3, 4, 4, 0, LowBit::per_endpoint, {3, 0}},
    {2, 6, 6, 0, LowBit::per_subset, {3, 0}},
    {3, 6, 5, 0, LowBit::none, {2, 0}},
    {2, 6, 7, 0, LowBit::per_endpoint, {2, 0}},
    {1, 0, 5, 6, LowBit::none, {2, 3}},
    {1, 0, 7, 8, LowBit::none, {2, 2}},
    {1, 0, 7, 7, LowBit::per_endpoint, {4, 0}},
    {2, 6, 5, 5, LowBit::per_endpoint, {2, 0}},
}};

struct Partition {
    std::array<uint16_t, 3> texels; ///< of each subset, as a mask
    std::array<uint8_t, 3> anchors; ///< the texel of each subset whose index is stored without its top bit
};

std::span<const Partition> partitions(const Mode& mode);

/// What a block says.
struct Fields {
    uint8_t mode = 0;
    uint8_t partition = 0;
    uint8_t rotation = 0;     ///< from 1 to 3 swaps alpha with red, green or blue after decoding
    uint8_t swapped_sets = 0; ///< 1 gives colour the second set of indices and alpha the first
    std::array<std::array<Rgba, 2>, 3> endpoints{}; ///< by subset, widened to 8 bits
    std::array<std::array<uint8_t, 16>, 2> indices{};
};

/// Endpoints must be values that the mode can hold. Their order and the anchors' indices are free.
Block pack(Fields fields);

/// Any bytes are a block. The reserved mode gives transparent black.
Texels decode(const Block& block);

constexpr size_t blocks_along(uint32_t side) {
    return (size_t{side} + 3) / 4;
}

constexpr size_t size_in_bytes(uint32_t width, uint32_t height) {
    return blocks_along(width) * blocks_along(height) * sizeof(Block);
}

/// `blocks` has `size_in_bytes(width, height)` bytes.
Image decode_blocks(std::span<const std::byte> blocks, uint32_t width, uint32_t height);

} // namespace scenepress::bc7
