// Decodes whole strips on the CPU. Walking one in order is several times faster there than the shader's random
// access. It needs Highway's headers, and uses 128-bit vectors of the baseline target.
#pragma once

#include "strip.hpp"

#include <hwy/highway.h>

#include <algorithm>

namespace sp::strip {

namespace hn = hwy::HWY_NAMESPACE;
using glsl::SpData;
using glsl::SpStrip;

/// At least 57 bits from `bit` up.
inline uint64_t bits_from(SpData data, uint32_t bit) {
    uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const std::byte*>(data) + bit / 8, sizeof(bits));
    return bits >> (bit % 8);
}

/// At least 57 bits from just below `end` down, at the top of the result.
inline uint64_t bits_below(SpData data, uint32_t end) {
    const uint32_t byte_end = (end + 7) / 8 * 8;
    return bits_from(data, byte_end - 64) << (byte_end - end);
}

inline uint32_t length_of(const SpStrip& strip) {
    return glsl::sp_strip_position(strip, strip.triangle_count - 1) + 1;
}

/// Returns the number of vertices that the strip introduces.
inline uint32_t read_indices(const SpStrip& from, uint32_t length, Indices& strip) {
    constexpr uint64_t ones = 0x0101010101010101;
    const uint32_t width = from.reuse_width;
    const uint32_t mask = (1U << width) - 1;
    uint32_t reuse_bit = from.reuse;
    uint64_t newest = 2;
    strip[0] = 0, strip[1] = 1, strip[2] = 2;
    for (uint32_t start = 3; start < length; start += 56) {
        const uint32_t count = std::min(length - start, 56U);
        const uint64_t used = ~(~uint64_t{0} >> count);
        const uint64_t flags = bits_below(from.data, glsl::sp_strip_flags_end(from) - (start - 3)) & used;
        // Eight at a time, as if all were new: one product spreads the flags over bytes, and one sums them.
        for (uint32_t i = 0; i < count; i += 8) {
            const uint64_t spread = (flags << i >> 56) * 0x8040201008040201 >> 7 & ones;
            const uint64_t numbers = (spread + newest) * ones;
            std::memcpy(&strip[start + i], &numbers, sizeof(numbers));
            newest = numbers >> 56;
        }
        uint64_t reused = ~flags & used;
        reuse_bit += std::popcount(reused) * width;
        for (uint32_t bit = reuse_bit; reused != 0; reused &= reused - 1) {
            bit -= width;
            strip[start + 63 - std::countr_zero(reused)] =
                static_cast<uint8_t>(bits_from(from.data, bit) & mask);
        }
    }
    return static_cast<uint32_t>(newest + 1);
}

/// Needs a spare row after the last triangle.
inline void read_triangles(const SpStrip& strip, uint8_t (*triangles)[3]) {
    Indices indices;
    read_indices(strip, length_of(strip), indices);

    // Bytes 0 to 2 are a triangle, 3 and 4 the edge that it passed over, and 8 to 10 the next three indices.
    alignas(16) static constexpr uint8_t shuffles[4][16] = {
        {8, 9, 10}, {2, 1, 8, 0, 2}, {0, 2, 8, 2, 1}, {3, 4, 8}};
    const hn::Full128<uint8_t> bytes;
    auto state = hn::Zero(bytes);
    const uint8_t* next = indices.data();
    const uint32_t count = strip.triangle_count;
    for (uint32_t first = 0; first < count; first += 28) {
        uint64_t controls =
            first == 0 ? bits_below(strip.data, strip.top) >> 2 : bits_below(strip.data, strip.top + 2 - 2 * first);
        for (uint32_t t = first, end = std::min(first + 28, count); t < end; ++t, controls <<= 2) {
            const uint64_t control = controls >> 62;
            state = hn::TableLookupBytes(hn::ConcatLowerLower(bytes, hn::LoadU(bytes, next), state),
                                         hn::Load(bytes, shuffles[control]));
            hn::StoreU(hn::ResizeBitCast(hn::Full32<uint8_t>(), state), hn::Full32<uint8_t>(), triangles[t]);
            next += 1 + 2 * static_cast<size_t>(control == restart);
        }
    }
}

/// What is wrong with an untrusted strip, or null. The bits up to its top must be readable, and its reuse buffer
/// must start at bit 160 or later.
inline const char* fault_of(const SpStrip& strip, uint32_t vertex_count, uint32_t max_reuse_bits = UINT32_MAX) {
    const uint32_t control_bits = 2 * (strip.triangle_count - 1);
    if (strip.reuse + control_bits > strip.top) {
        return "the strip does not fit";
    }
    // Fifteen controls at a time, below the one before them. The first triangle's is a restart.
    for (uint32_t first = 1; first < strip.triangle_count; first += 15) {
        const uint32_t count = std::min(strip.triangle_count - first, 15U);
        const uint32_t controls = glsl::sp_bits(strip.data, strip.top - 2 * (first + count - 1), 2 * count + (first > 1 ? 2 : 0));
        const uint32_t backtracks = glsl::sp_low(controls & controls >> 1 & 0x55555555, 2 * count);
        if ((backtracks & ~((controls ^ controls >> 1) >> 2)) != 0) {
            return "a backtrack does not follow an edge control";
        }
    }
    const uint32_t length = length_of(strip);
    const uint32_t back_bits = control_bits + length - 3;
    if (strip.reuse + back_bits > strip.top) {
        return "the strip does not fit";
    }
    const uint32_t introduced = glsl::sp_strip_new_vertices(strip, length);
    const uint32_t reuse_bits = (length - introduced) * strip.reuse_width;
    if (reuse_bits > max_reuse_bits || strip.reuse + reuse_bits + back_bits > strip.top) {
        return "the reuse buffer does not fit";
    }
    Indices indices;
    if (introduced > vertex_count || read_indices(strip, length, indices) > vertex_count ||
        *std::max_element(indices.begin(), indices.begin() + length) >= vertex_count) {
        return "a corner is past the cluster's vertices";
    }
    return nullptr;
}

} // namespace sp::strip
