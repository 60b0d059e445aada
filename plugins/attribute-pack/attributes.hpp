// Writes a mesh's attributes as one packed record after another. It knows no host.
#pragma once

#include <scenepress/abi_types.h>
#include <scenepress/sdk/bit_writer.hpp>

#include <span>
#include <vector>

namespace sp::packed {

struct Attribute {
    std::span<const std::byte> elements;
    sp_layout layout; ///< with at least one field
};

/// The room that `write_record` needs.
size_t room_for(std::span<const Attribute> attributes);

/// Appends the record of a cluster whose vertices are these `elements`, up to a whole byte. Of the cluster it
/// reads the counts, the grid and the triangles. Each attribute's bits are added to its entry of `bits`.
void write_record(std::span<const Attribute> attributes, const sp_cluster& cluster,
                  std::span<const uint32_t> elements, BitWriter& out, std::span<uint64_t> bits);

} // namespace sp::packed
