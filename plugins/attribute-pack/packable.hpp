// Which of a primitive's streams a node packs, and how it says that it has.
#pragma once

#include "attributes.hpp"

#include <scenepress/sdk.hpp>
#include <scenepress/types/packed.hpp>

namespace sp::packed {

/// All the attributes of a primitive, or none.
class Packable {
public:
    /// Chooses none if packing is not possible, or would make about this many `clusters` larger.
    Packable(const Call& call, const PrimitiveView& primitive, uint64_t clusters)
        : streams_(primitive.streams()) {
        std::erase_if(streams_, [](const Stream& stream) {
            return !stream.is_attribute() || stream.name == "POSITION";
        });
        has_attributes_ = !streams_.empty();
        if (is_smaller_unpacked(primitive, clusters)) {
            call.note("primitives left unpacked, which keeps their morph targets sparse");
            streams_.clear();
        }
        for (const Stream& stream : streams_) {
            attributes_.push_back({stream.buffer.as<std::byte>(), primitive.layout(stream.name)});
            if (attributes_.back().layout.field_count == 0) {
                call.note("primitives left unpacked for their matrix attribute " + stream.name);
                attributes_.clear();
                break;
            }
        }
    }

    std::span<const Attribute> attributes() const { return attributes_; }
    bool leaves_attributes() const { return has_attributes_ && attributes_.empty(); }

    /// Replaces the attributes' buffers by `records`, of which each takes its share of `bytes`.
    void set_packed(Primitive& primitive, uint64_t vertices, uint64_t clusters, const Buffer& records,
                    std::span<const uint64_t> bytes) const {
        for (size_t i = 0; i < streams_.size(); ++i) {
            Stream stream = streams_[i];
            stream.count = vertices;
            stream.buffer = {};
            stream.packed_bytes = bytes[i];
            primitive.set(stream);
        }
        primitive.set({SP_PACKED, type_id, {}, clusters, records});
    }

private:
    /// Whether a record's tables for the zeros of sparse morph targets would cost more than packing can be
    /// expected to save, which is a third of the bytes.
    bool is_smaller_unpacked(const PrimitiveView& primitive, uint64_t clusters) const {
        constexpr uint64_t descriptor_bits = 15;
        uint64_t bytes = 0;
        uint64_t zero_bits = 0;
        for (const Stream& stream : streams_) {
            if (const auto sparse = stream.buffer.sparse()) {
                bytes += sparse->listed * sparse->stride;
                zero_bits += clusters * (sparse->stride * 8 +
                                         primitive.layout(stream.name).field_count * descriptor_bits);
            } else {
                bytes += stream.buffer.size();
            }
        }
        return zero_bits / 8 > bytes / 3;
    }

    std::vector<Stream> streams_;
    std::vector<Attribute> attributes_;
    bool has_attributes_;
};

} // namespace sp::packed
