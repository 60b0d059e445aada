#include "scenepress/image/bc7.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace scenepress::bc7 {
namespace {

constexpr int alpha = 3;

using Words = std::array<uint64_t, 2>;

/// Moves fields, which may be empty, into a block.
struct BitWriter {
    Words words{};
    int at = 0;

    void field(uint8_t value, int bits) {
        const uint64_t field = value & ((1u << bits) - 1);
        words[at / 64 % 2] |= field << at % 64;
        if (at < 64 && at + bits > 64) {
            words[1] |= field >> (64 - at);
        }
        at += bits;
    }

    /// Bits `shift` and up of `value`.
    void part(uint8_t value, int shift, int bits) { field(value >> shift, bits); }
};

struct BitReader {
    Words words;

    void field(uint8_t& value, int bits) { part(value, 0, bits); }

    void part(uint8_t& value, int shift, int bits) {
        value |= (words[0] & ((1u << bits) - 1)) << shift;
        words[0] = words[0] >> bits | words[1] << 1 << (63 - bits);
        words[1] >>= bits;
    }
};

int channel_bits(const Mode& mode, int channel) {
    return channel == alpha ? mode.alpha_bits : mode.colour_bits;
}

/// Reads or writes all that follows the mode, in the block's order. The low bit travels in red.
template <class Stream>
void transfer(Stream& stream, Fields& fields) {
    const Mode& mode = modes[fields.mode];
    stream.field(fields.partition, mode.partition_bits);
    stream.field(fields.rotation, mode.index_bits[1] ? 2 : 0);
    stream.field(fields.swapped_sets, mode.index_bits[1] > mode.index_bits[0]);
    for (int channel = 0; channel < 4; ++channel) {
        const int bits = channel_bits(mode, channel);
        for (int i = 0; bits > 0 && i < 2 * mode.subsets; ++i) {
            stream.part(fields.endpoints[i / 2][i % 2][channel], 8 - bits, bits);
        }
    }
    for (int i = 0; mode.low_bit != LowBit::none && i < 2 * mode.subsets; ++i) {
        stream.part(fields.endpoints[i / 2][i % 2][0], 7 - mode.colour_bits,
                    mode.low_bit == LowBit::per_endpoint || i % 2 == 0);
    }
    const auto& anchors = partitions(mode)[fields.partition].anchors;
    const unsigned anchor_mask = 1 | 1 << anchors[1] | 1 << anchors[2];
    for (int set = 0; set < 2 && mode.index_bits[set]; ++set) {
        for (int texel = 0; texel < 16; ++texel) {
            stream.field(fields.indices[set][texel], mode.index_bits[set] - (anchor_mask >> texel & 1));
        }
    }
}

/// Gives each channel the low bit that `transfer` left in red, and repeats its top bits below.
void widen(std::array<Rgba, 2>& endpoints, const Mode& mode) {
    const int has_low_bit = mode.low_bit != LowBit::none;
    const int low_mask = has_low_bit << (7 - mode.colour_bits);
    const int low_bits[] = {endpoints[0][0] & low_mask,
                            endpoints[mode.low_bit == LowBit::per_endpoint][0] & low_mask};
    for (int end = 0; end < 2; ++end) {
        for (int channel = 0; channel < 4; ++channel) {
            const int bits = channel_bits(mode, channel);
            const int value = endpoints[end][channel] | low_bits[end];
            endpoints[end][channel] = bits ? value | value >> (bits + has_low_bit) : 255;
        }
    }
}

int index_set(const Fields& fields, int channel) {
    return modes[fields.mode].index_bits[1] ? (channel == alpha) != fields.swapped_sets : 0;
}

int weight(int index, int bits) {
    return bits == 2   ? index * 21 + (index >> 1)
           : bits == 3 ? index * 9 + (index >> 2)
                       : index * 4 + ((index + 2) >> 2);
}

/// Swaps a subset's endpoints and mirrors its indices, which leaves its texels as they were.
void reverse(Fields& fields, int subset, int set, uint16_t texels) {
    for (int channel = 0; channel < 4; ++channel) {
        if (index_set(fields, channel) == set) {
            std::swap(fields.endpoints[subset][0][channel], fields.endpoints[subset][1][channel]);
        }
    }
    const int last = (1 << modes[fields.mode].index_bits[set]) - 1;
    for (int texel = 0; texel < 16; ++texel) {
        fields.indices[set][texel] ^= (texels >> texel & 1) * last;
    }
}

} // namespace

Block pack(Fields fields) {
    const Mode& mode = modes[fields.mode];
    const Partition& partition = partitions(mode)[fields.partition];
    for (int set = 0; set < 2 && mode.index_bits[set]; ++set) {
        for (int subset = 0; subset < mode.subsets; ++subset) {
            if (fields.indices[set][partition.anchors[subset]] >> (mode.index_bits[set] - 1)) {
                reverse(fields, subset, set, partition.texels[subset]);
            }
        }
    }
    BitWriter writer;
    writer.field(1 << fields.mode, fields.mode + 1);
    transfer(writer, fields);
    return std::bit_cast<Block>(writer.words);
}

Texels decode(const Block& block) {
    Texels texels{};
    Fields fields;
    fields.mode = std::countr_zero(std::to_integer<uint8_t>(block[0]));
    if (fields.mode >= modes.size()) {
        return texels;
    }
    const Mode& mode = modes[fields.mode];
    BitReader reader{std::bit_cast<Words>(block)};
    uint8_t mode_bits = 0;
    reader.field(mode_bits, fields.mode + 1);
    transfer(reader, fields);
    for (int subset = 0; subset < mode.subsets; ++subset) {
        widen(fields.endpoints[subset], mode);
    }

    const auto& masks = partitions(mode)[fields.partition].texels;
    for (int texel = 0; texel < 16; ++texel) {
        const auto& [from, to] = fields.endpoints[(masks[1] >> texel & 1) + 2 * (masks[2] >> texel & 1)];
        for (int channel = 0; channel < 4; ++channel) {
            const int set = index_set(fields, channel);
            const int share = weight(fields.indices[set][texel], mode.index_bits[set]);
            texels[texel][channel] = ((64 - share) * from[channel] + share * to[channel] + 32) >> 6;
        }
        if (fields.rotation) {
            std::swap(texels[texel][alpha], texels[texel][fields.rotation - 1]);
        }
    }
    return texels;
}

Image decode_blocks(std::span<const std::byte> blocks, uint32_t width, uint32_t height) {
    Image image(width, height);
    const std::byte* next = blocks.data();
    for (size_t y = 0; y < height; y += 4) {
        for (size_t x = 0; x < width; x += 4, next += sizeof(Block)) {
            Block block;
            std::memcpy(&block, next, sizeof(Block));
            const Texels texels = decode(block);
            for (size_t row = 0; row < std::min<size_t>(4, height - y); ++row) {
                std::memcpy(&image.pixels[4 * ((y + row) * width + x)], &texels[4 * row],
                            4 * std::min<size_t>(4, width - x));
            }
        }
    }
    return image;
}

} // namespace scenepress::bc7
