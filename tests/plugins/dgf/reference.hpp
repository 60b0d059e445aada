// Reads DGF blocks bit by bit as the Vulkan specification words it, and shares no code with the product.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace scenepress::test {

struct ReferenceBlock {
    uint32_t primitive_id_base = 0;
    uint32_t user_data = 0;
    std::vector<float> positions;
    std::vector<uint32_t> indices;
};

/// Throws std::runtime_error at the first rule that the block breaks. Blocks with palettes are refused.
ReferenceBlock read_conforming(std::span<const std::byte, 128> block);

} // namespace scenepress::test
