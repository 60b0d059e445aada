// What writers and readers of compact streams share. docs/compact.md lays one out.
#pragma once

#include "packed.hpp"
#include "strip.hpp"

#include <span>

namespace sp::glsl {
#include <scenepress/compact.glsl>
}

namespace sp::compact {

inline constexpr const char* type_id = "scenepress.compact/1";

/// The zeros after the last record, which may hold packed attributes.
inline constexpr uint32_t tail_words = packed::tail_bytes / 4;

/// The directory, the records and the tail, in words.
constexpr size_t stream_words(size_t clusters, size_t record_words) {
    return clusters + 1 + record_words + tail_words;
}

/// A locator is a 32-bit offset in bytes.
inline constexpr size_t max_stream_words = size_t{1} << 30;

} // namespace sp::compact
