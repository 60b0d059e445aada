// What writers and readers of DGF streams share.
#pragma once

#include "strip.hpp"

#include <string_view>

namespace sp::glsl {
#include <scenepress/dgf.glsl>
}

namespace sp::dgf {

inline constexpr const char* type_id = "scenepress.dgf/1";
/// The same, but float blocks may come anywhere, as parts need.
inline constexpr const char* mixed_type_id = "scenepress.dgf/2";

constexpr bool is_type(std::string_view id) {
    return id == type_id || id == mixed_type_id;
}

inline constexpr uint32_t block_bits = 1024;
inline constexpr uint32_t max_vertices = 64;
inline constexpr uint32_t max_triangles = 64;
inline constexpr uint32_t max_front_bits = 96 * 8; ///< vertices and palettes
inline constexpr uint32_t max_reuse_bits = 24 * 8;
inline constexpr int exponent_bias = 127;
inline constexpr int min_exponent = 1 - exponent_bias;
inline constexpr int max_exponent = 232 - exponent_bias;

struct Block {
    static constexpr size_t user_data = 5;
    uint32_t words[32];
};

/// What a block with user data leaves for its vertices and its strip.
inline constexpr uint32_t body_bits = block_bits - (Block::user_data + 1) * 32;

/// The blocks, then their culling words, then zeros up to a multiple of 16 bytes.
constexpr size_t stream_size(size_t blocks) {
    return blocks * sizeof(Block) + (blocks + 3) / 4 * 16;
}

} // namespace sp::dgf
