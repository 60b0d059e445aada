// Makes valid geometry of the streams that an engine hands over.
#pragma once

#include "geometry.hpp"

#include <optional>

namespace sp::types {

/// Throws unless `id` is the codec that the library has.
void require_supercompress(const char* id);

/// One stream, with its built-in type, as `check_stream` leaves it.
StreamView checked_view(const sp_encoded_stream& stream, bool has_bytes);

/// Takes its memory from the AllocatorScope in which it is made.
class Opened {
public:
    /// `part` may be SP_ALL_PARTS. Throws for bad streams.
    Opened(const sp_encoded& encoded, uint64_t part);

    const Geometry& geometry() const { return *geometry_; }
    const sp_geometry_info& info() const { return info_; }
    /// See types::part_starts.
    std::span<const Counts> part_starts() const { return part_starts_; }

private:
    std::span<std::byte> allocate(size_t size);
    sp_bytes keep(sp_bytes bytes);
    void undo_codec(const char* codec, uint64_t part, Vector<sp_encoded_stream>& streams);
    Vector<StreamView> checked_views(std::span<sp_encoded_stream> streams);

    Vector<Vector<std::byte>> owned_;
    std::optional<Geometry> geometry_;
    Vector<Counts> part_starts_;
    Vector<sp_geometry_stream> described_;
    sp_geometry_info info_{};
};

} // namespace sp::types
