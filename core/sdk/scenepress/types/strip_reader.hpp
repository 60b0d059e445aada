// Decodes whole strips on the CPU. Walking one in order is several times faster there than the shader's
// random access. It needs Highway's headers, and uses 128-bit vectors of the baseline target.
#pragma once

#include "strip.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <cassert>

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

/// The controls of 32 triangles from `first` on, the first at the top. That of triangle 0 is a restart.
inline uint64_t controls_from(const SpStrip& strip, uint32_t first) {
    assert(strip.top % 8 == 0 && first % 32 == 0);
    const uint32_t end = strip.top - 2 * first;
    return bits_below(strip.data, end) >> 2 | (first == 0 ? 0 : bits_from(strip.data, end) << 62);
}

inline uint32_t length_of(const SpStrip& strip) {
    uint32_t restarts = 0;
    for (uint32_t first = 0; first < strip.triangle_count; first += 32) {
        const uint64_t controls = controls_from(strip, first);
        const uint32_t stray = 32 - std::min(strip.triangle_count - first, 32U);
        restarts += std::popcount((~(controls | controls >> 1) & 0x5555555555555555) >> 2 * stray);
    }
    return strip.triangle_count + 2 * restarts;
}

namespace tables {

/// Marks a byte that a shuffle takes from its other source.
inline constexpr uint8_t other = 0x80;

/// For eight flags, the first at the top: each index's place among 16-bit reused ones, or else `other` and
/// the number of new ones before it.
inline constexpr auto sources = [] {
    std::array<std::array<uint8_t, 8>, 256> table{};
    for (uint32_t flags = 0; flags < table.size(); ++flags) {
        for (uint8_t i = 0, fresh = 0; i < 8; ++i) {
            table[flags][i] = (flags << i & 128) != 0 ? other + fresh++ : 2 * (i - fresh);
        }
    }
    return table;
}();

/// Spreads eight fields of one width over 16-bit lanes. Each gets its two bytes, and a factor that lifts it
/// to the top.
struct alignas(16) Spread {
    uint8_t bytes[16];
    uint16_t factors[8];
};

inline constexpr auto spreads = [] {
    std::array<Spread, 7> table{};
    for (uint32_t width = 3; width < table.size(); ++width) {
        for (uint32_t i = 0; i < 8; ++i) {
            table[width].bytes[2 * i] = static_cast<uint8_t>(i * width / 8);
            table[width].bytes[2 * i + 1] = static_cast<uint8_t>(i * width / 8 + 1);
            table[width].factors[i] = static_cast<uint16_t>(1U << (16 - width - i * width % 8));
        }
    }
    return table;
}();

/// Makes four triangles of the four before, or with `other`, of the strip's next indices.
struct alignas(16) Step {
    uint8_t corners[4][3];
    uint8_t passed[2]; ///< the edge that the last of them passed over
    uint8_t unused;
    uint8_t indices; ///< how many they take
};

/// For four controls, the first at the top.
inline constexpr auto steps = [] {
    std::array<Step, 256> table{};
    for (uint32_t controls = 0; controls < table.size(); ++controls) {
        Step& step = table[controls];
        std::array<uint8_t, 5> last{9, 10, 11, 12, 13}; // a triangle, and the edge that it passed over
        for (uint32_t t = 0; t < 4; ++t) {
            const auto take = [&] { return static_cast<uint8_t>(other + step.indices++); };
            const auto [a, b, c, d, e] = last;
            switch (controls >> (6 - 2 * t) & 3) {
            case restart:
                last = {take(), take(), take()};
                break;
            case edge1:
                last = {c, b, take(), a, c};
                break;
            case edge2:
                last = {a, c, take(), c, b};
                break;
            default:
                last = {d, e, take()};
            }
            std::copy_n(last.begin(), 3, step.corners[t]);
        }
        std::copy_n(last.begin() + 3, 2, step.passed);
    }
    return table;
}();

} // namespace tables

// The loops below do more than most strips need, in rounds of a fixed length. That costs less than the branch
// that would end them sooner, which no processor foresees.

/// In rounds of 48. Those past `length` are stray. The strip must introduce at most 64 vertices.
inline void read_indices(const SpStrip& from, uint32_t length, Indices& strip) {
    const hn::Full128<uint8_t> bytes;
    const hn::Full128<uint16_t> shorts;
    const hn::Full64<uint8_t> eight;
    const SpData data = from.data;
    const uint32_t width = from.reuse_width;
    const auto pairs = hn::Load(bytes, tables::spreads[width].bytes);
    const auto factors = hn::Load(shorts, tables::spreads[width].factors);
    uint32_t reuse_bit = from.reuse;
    uint32_t introduced = 0;
    const uint32_t flags_end = glsl::sp_strip_flags_end(from);
    const uint32_t top = from.top;
    const auto read_eight = [&](uint64_t flags, uint8_t* to) {
        const auto fields = hn::BitCast(bytes, hn::Set(hn::Full128<uint64_t>(), bits_from(data, reuse_bit)));
        const auto lifted = hn::Mul(hn::BitCast(shorts, hn::TableLookupBytes(fields, pairs)), factors);
        const auto reused = hn::BitCast(bytes, hn::ShiftRightSame(lifted, static_cast<int>(16 - width)));
        const auto sources = hn::LoadU(eight, tables::sources[flags].data());
        const auto fresh =
            hn::SaturatedSub(sources, hn::Set(eight, static_cast<uint8_t>(tables::other - introduced)));
        hn::StoreU(hn::Or(hn::TableLookupBytesOr0(reused, sources), fresh), eight, to);
        const uint32_t count = std::popcount(flags);
        introduced += count;
        reuse_bit = std::min(reuse_bit + (8 - count) * width, top);
    };
    for (uint32_t start = 0; start < length; start += 48) {
        const uint64_t flags = start == 0
                                   ? bits_below(data, flags_end) >> 3 | uint64_t{7} << 61 // three have none
                                   : bits_below(data, flags_end + 3 - start);
#pragma GCC unroll 6
        for (uint32_t i = 0; i < 48; i += 8) {
            read_eight(flags << i >> 56, &strip[start + i]);
        }
    }
}

/// In rounds of 32. The rows after the last triangle become stray, up to `max_triangles` + 2 in all.
inline void join_triangles(const SpStrip& strip, const Indices& indices, uint8_t (*triangles)[3]) {
    const hn::Full128<uint8_t> bytes;
    const SpStrip from = strip; // a copy cannot alias the triangles
    auto made = hn::Zero(bytes);
    const uint8_t* next = indices.data();
    for (uint32_t first = 0; first < from.triangle_count; first += 32) {
        const uint64_t controls = controls_from(from, first);
#pragma GCC unroll 8
        for (uint32_t t = 0; t < 32; t += 4) {
            const tables::Step& step = tables::steps[controls << 2 * t >> 56];
            const auto places = hn::Load(bytes, reinterpret_cast<const uint8_t*>(&step));
            const auto others = hn::Xor(places, hn::Set(bytes, tables::other));
            made = hn::Or(hn::TableLookupBytesOr0(made, places),
                          hn::TableLookupBytesOr0(hn::LoadU(bytes, next), others));
            hn::StoreU(made, bytes, reinterpret_cast<uint8_t*>(triangles + first + t));
            next += step.indices;
        }
    }
}

inline void read_triangles(const SpStrip& strip, uint8_t (*triangles)[3]) {
    Indices indices;
    read_indices(strip, length_of(strip), indices);
    join_triangles(strip, indices, triangles);
}

/// What is wrong with an untrusted strip, or null. The bits up to its top must be readable, and its reuse
/// buffer must start at bit 160 or later.
inline const char* fault_of(const SpStrip& strip, uint32_t vertex_count,
                            uint32_t max_reuse_bits = UINT32_MAX) {
    const uint32_t control_bits = 2 * (strip.triangle_count - 1);
    if (strip.reuse + control_bits > strip.top) {
        return "the strip does not fit";
    }
    // Fifteen controls at a time, below the one before them. The first triangle's is a restart.
    for (uint32_t first = 1; first < strip.triangle_count; first += 15) {
        const uint32_t count = std::min(strip.triangle_count - first, 15U);
        const uint32_t controls =
            glsl::sp_bits(strip.data, strip.top - 2 * (first + count - 1), 2 * count + (first > 1 ? 2 : 0));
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
    const char* const past = "a corner is past the cluster's vertices";
    if (introduced > vertex_count) {
        return past;
    }
    read_indices(strip, length, indices);
    uint8_t last = 0;
    for (uint32_t i = 0; i < length; ++i) {
        last = std::max(last, indices[i]);
    }
    return last < vertex_count ? nullptr : past;
}

} // namespace sp::strip
