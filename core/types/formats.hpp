// Writes decoded values in the formats of a vertex buffer.
#pragma once

#include <scenepress/decode.h>

#include <cstddef>

namespace sp::types {

/// In bytes; 0 for a number that is no component type of glTF's, nor SP_HALF_FLOAT.
uint32_t component_size(uint32_t type);

/// Writes the first components of each row as an element of `format`, `stride` bytes after the one before.
void store_values(const float (*rows)[4], size_t count, const sp_format& format, std::byte* to,
                  size_t stride);

/// The same for the fields of a plain attribute, which become its elements again.
void store_fields(const uint32_t (*rows)[4], size_t count, const sp_format& format, std::byte* to,
                  size_t stride);

} // namespace sp::types
