// The memory behind buffers.
#pragma once

#include <cstddef>

namespace scenepress {

/// Aligned to 64 bytes and not cleared. Safe from any thread.
std::byte* allocate_bytes(size_t size);

/// `size` is that of the allocation.
void free_bytes(std::byte* bytes, size_t size) noexcept;

} // namespace scenepress
