// The decoder of scenepress.supercompress/1. It knows no host, starts no thread and is safe on untrusted
// bytes: it throws std::runtime_error for them, and takes memory only in proportion to their number.
#pragma once

#include "../function_ref.hpp"

#include <scenepress/interfaces/codecs.h>

#include <cstddef>
#include <span>

namespace sp::supercompress {

/// Calls `body(i)` for each i below `count`, on any threads, and passes on what it throws.
using ForEach = FunctionRef<void(size_t count, FunctionRef<void(size_t)> body)>;

/// A ForEach on the calling thread.
inline constexpr auto in_turn = [](size_t count, FunctionRef<void(size_t)> body) {
    for (size_t i = 0; i < count; ++i) {
        body(i);
    }
};

/// Fills all of `decoded`.
void decode_bytes(std::span<const std::byte> coded, std::span<std::byte> decoded, const ForEach& for_each);

/// Where a primitive's decoded streams go. Both are called on the caller's thread, once for each coded
/// stream.
struct Destination {
    /// Gives a stream new bytes, aligned to 4.
    FunctionRef<std::span<std::byte>(size_t stream, size_t size)> allocate;
    /// Gives it those of another.
    FunctionRef<void(size_t stream, size_t other)> share;
};

/// Does what sp_codec.rebuild describes. The result has yet to be validated.
void decode_primitive(std::span<sp_rebuilt_stream> streams, uint64_t part, const Destination& destination,
                      const ForEach& for_each);

} // namespace sp::supercompress
