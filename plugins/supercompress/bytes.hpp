// The encoder of the general coder.
#pragma once

#include "frame_writer.hpp"

namespace sp::supercompress {

/// The size of the chunks to cut elements of `stride` bytes into. Any stride will do.
size_t chunk_size_for(size_t stride);

/// Gives a chunk's header and symbols.
Bytes encode_chunk(ByteSpan bytes, size_t stride);

} // namespace sp::supercompress
