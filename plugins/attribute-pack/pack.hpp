#pragma once

#include <scenepress/sdk/buffer.hpp>

#include <vector>

namespace sp::packed {

struct Attribute {
    std::span<const std::byte> elements;
    sp_layout layout;
};

struct Packed {
    Buffer blocks; ///< the DGF stream, with each block's user data pointing at its record
    Buffer records;
    std::vector<uint64_t> bytes; ///< each attribute's share
};

/// The blocks' user data must be their first vertices.
Packed pack(const sp_params& dgf_params, const Buffer& dgf_stream, std::span<const Attribute> attributes);

} // namespace sp::packed
