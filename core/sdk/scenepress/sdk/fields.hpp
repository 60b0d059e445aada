// Moving between the elements of an attribute stream and their bit fields.
#pragma once

#include "../abi_types.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

namespace sp {

/// Writes `field` of `count` elements from `first` on to out[0], out[step] and so on.
inline void read_field(std::span<const std::byte> elements, uint32_t stride, sp_field field, size_t first,
                       size_t count, uint32_t* out, size_t step = 1) {
    const uint64_t mask = (uint64_t{1} << field.width) - 1;
    const uint32_t shift = field.offset % 8;
    size_t at = first * stride + field.offset / 8;
    size_t i = 0;
    uint64_t bits = 0;
    for (; i < count && at + sizeof(bits) <= elements.size(); ++i, at += stride) {
        std::memcpy(&bits, elements.data() + at, sizeof(bits));
        out[i * step] = static_cast<uint32_t>(bits >> shift & mask);
    }
    for (; i < count; ++i, at += stride) {
        std::memcpy(&bits, elements.data() + at, elements.size() - at);
        out[i * step] = static_cast<uint32_t>(bits >> shift & mask);
    }
}

/// Fills `count` rows from element `first` on. Fields that the layout lacks are zero.
inline void read_fields(std::span<const std::byte> elements, const sp_layout& layout, size_t first,
                        size_t count, uint32_t (*rows)[4]) {
    std::memset(rows, 0, count * sizeof(*rows));
    for (uint32_t f = 0; f < layout.field_count; ++f) {
        read_field(elements, layout.stride, layout.fields[f], first, count, &rows[0][0] + f, 4);
    }
}

} // namespace sp
