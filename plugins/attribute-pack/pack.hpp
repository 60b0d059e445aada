// Packs the attributes of DGF blocks. It knows no host.
#pragma once

#include "../common/workshop.hpp"
#include "attributes.hpp"

namespace sp::packed {

struct Packed {
    common::Storage<std::byte> blocks; ///< the DGF stream, with each block's user data pointing at its record
    common::Storage<std::byte> records;
    std::vector<uint64_t> bytes; ///< each attribute's share
};

/// The DGF stream must be valid and aligned to 4 bytes, and its blocks' user data must be their first
/// vertices. The result is the same on any threads.
Packed pack(const sp_params& dgf_params, std::span<const std::byte> dgf_stream,
            std::span<const Attribute> attributes, const common::Workshop& workshop = {});

} // namespace sp::packed
