#pragma once

#include "../sdk/bit_writer.hpp"
#include "strip.hpp"

#include <algorithm>
#include <cassert>

namespace sp::strip {

/// Appends the reuse buffer, zeros, and then the flags and controls so that they end at bit `top`.
inline void write(const Strip& strip, BitWriter& writer, size_t top) {
    BitWriter out = writer; // no store can alias a copy
    assert(out.size() + strip.reuse_bits() + strip.back_bits() <= top);
    Indices is_new;
    Indices reused;
    uint32_t reused_count = 0;
    for (uint32_t i = 3, next = 3; i < strip.length; ++i) {
        is_new[i] = strip.indices[i] == next ? 1 : 0;
        next += is_new[i];
        reused[reused_count] = strip.indices[i];
        reused_count += 1U - is_new[i];
    }
    for (uint32_t i = 0; i < reused_count; ++i) {
        out.put(reused[i], strip.reuse_width);
    }
    while (const size_t gap = top - strip.back_bits() - out.size()) {
        out.put(0, static_cast<uint32_t>(std::min<size_t>(gap, 56)));
    }
    const auto put_last_first = [&](const uint8_t* values, uint32_t begin, uint32_t end, uint32_t width) {
        while (end > begin) {
            const uint32_t count = std::min(end - begin, 56 / width);
            uint64_t bits = 0;
            for (uint32_t i = end - count; i < end; ++i) {
                bits = bits << width | values[i];
            }
            out.put(bits, count * width);
            end -= count;
        }
    };
    put_last_first(is_new.data(), 3, strip.length, 1);
    put_last_first(strip.controls.data(), 1, strip.triangle_count, 2);
    writer = out;
}

} // namespace sp::strip
