// Streams whose elements are single little-endian words of up to 8 bytes.
#pragma once

#include <scenepress/sdk/buffer.hpp>

#include <cstring>

namespace common {

/// Calls `body` with an even stride as a constant, which makes each word's copy one instruction or two.
template <class Body>
auto with_stride(size_t stride, const Body& body) {
    switch (stride) {
    case 2:
        return body(std::integral_constant<size_t, 2>());
    case 4:
        return body(std::integral_constant<size_t, 4>());
    case 6:
        return body(std::integral_constant<size_t, 6>());
    default:
        return body(std::integral_constant<size_t, 8>());
    }
}

/// Sets each element i from `begin` to `end` to the low bytes of `make(i)`.
template <class Make>
void write_words(std::span<std::byte> words, size_t stride, size_t begin, size_t end, const Make& make) {
    with_stride(stride, [&](auto size) {
        for (size_t i = begin; i < end; ++i) {
            const uint64_t word = make(i);
            std::memcpy(&words[i * size], &word, size);
        }
    });
}

} // namespace common
