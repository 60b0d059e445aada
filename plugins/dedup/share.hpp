#pragma once

#include <scenepress/sdk/primitive.hpp>

namespace dedup {

/// Gives each stream the buffer of the first that has its type, parameters and bytes. Returns the bytes
/// saved.
uint64_t share_buffers(std::span<sp::Stream> streams);

} // namespace dedup
