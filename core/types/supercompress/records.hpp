// Turns decoded units into the bytes of each cluster type.
#pragma once

#include "decode.hpp"

#include <scenepress/supercompress/framing.hpp>

namespace sp::supercompress {

/// What a unit becomes, before it is joined to the others.
struct Piece {
    UnitHeader header;
    ByteSpan symbols;
    uint32_t first_cluster = 0;
    uint32_t first_member = 0;
    uint32_t first_triangle = 0;

    Vector<uint32_t> words;       ///< records or blocks
    Vector<uint32_t> per_cluster; ///< each record's start in `words`, or each block's culling word
    Vector<std::byte> packed;     ///< the records of blocks' attributes
};

/// The streams of a primitive, and what its clusters' records hold.
struct Target {
    std::span<sp_rebuilt_stream> streams;
    size_t clusters = 0;       ///< among the streams
    size_t packed = 0;         ///< the same, or their count if there is none
    bool has_elements = false; ///< whether attributes have buffers of their own
    std::span<const Attribute> packed_attributes;
};

struct RecordType {
    /// Fills in a piece's three arrays.
    void (*write)(const Unit& unit, const Target& target, Piece& piece);
    /// Makes the streams of clusters and of packed attributes, and sets the counts among the parameters. The
    /// last piece is empty, and starts where the others end.
    void (*join)(std::span<const Piece> pieces, const Target& target, const Destination& destination);
};

/// Throws for a type that has no model.
const RecordType& record_type(std::string_view id);

} // namespace sp::supercompress
