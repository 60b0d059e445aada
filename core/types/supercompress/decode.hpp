// The decoder of scenepress.supercompress/1. It knows no host, starts no thread and is safe on untrusted
// bytes: it throws std::runtime_error for them, and takes memory only in proportion to their number.
#pragma once

#include <scenepress/interfaces/codecs.h>

#include <functional>
#include <span>

namespace sp::supercompress {

/// Calls `body(i)` for each i below `count`, on any threads, and passes on what it throws.
using ForEach = std::function<void(size_t count, const std::function<void(size_t)>& body)>;

/// Fills all of `decoded`.
void decode_bytes(std::span<const std::byte> coded, std::span<std::byte> decoded, const ForEach& for_each);

/// Where a primitive's decoded streams go. Both are called on the caller's thread, once for each coded
/// stream.
struct Destination {
    /// Gives a stream new bytes, aligned to 4.
    std::function<std::span<std::byte>(size_t stream, size_t size)> allocate;
    /// Gives it those of another.
    std::function<void(size_t stream, size_t other)> share;
};

/// Does what sp_codec.rebuild describes. The result has yet to be validated.
void decode_primitive(std::span<sp_rebuilt_stream> streams, uint64_t part, const Destination& destination,
                      const ForEach& for_each);

} // namespace sp::supercompress
