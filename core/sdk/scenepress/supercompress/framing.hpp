// The plain numbers around the coded symbols. docs/supercompress.md lays them out.
#pragma once

#include "entropy.hpp"
#include "unit.hpp"

namespace sp::supercompress {

inline constexpr const char* codec_id = "scenepress.supercompress/1";

using ByteSpan = std::span<const std::byte>;

/// Coded bytes are padded with zeros until they are no fewer than the memory that they call for, over this.
inline constexpr uint64_t max_expansion = 2048;

/// Takes numbers off the front of untrusted bytes. The `frame` functions below work with this or with a
/// writer.
class FrameReader {
public:
    explicit FrameReader(ByteSpan bytes) : rest_(bytes) {}

    /// Seven bits in each byte, the lowest first. The top bit is set in all but the last.
    template <class T>
    void number(T& value, uint32_t largest = UINT32_MAX) {
        uint64_t sum = 0;
        for (uint32_t shift = 0, byte = 128; byte >= 128; shift += 7) {
            require(shift < 32, "a number in a header is too long");
            byte = static_cast<uint32_t>(take(1)[0]);
            sum |= uint64_t{byte & 127} << shift;
        }
        require(sum <= largest, "a number in a header is out of range");
        value = static_cast<T>(sum);
    }

    ByteSpan take(uint64_t size) {
        require(size <= rest_.size(), "the coded bytes end too early");
        return std::exchange(rest_, rest_.subspan(size)).first(size);
    }

    ByteSpan rest() const { return rest_; }

private:
    ByteSpan rest_;
};

/// An attribute, and where its values go if they are not packed.
struct AttributeHeader {
    Attribute attribute;
    uint32_t stream = 0; ///< the first that has the buffer
    uint32_t stride = 0; ///< 0 if packed
    std::array<uint32_t, 4> offsets{};
    uint32_t own_stream = 0;
};

void frame(auto& frames, AttributeHeader& header) {
    Attribute& attribute = header.attribute;
    frames.number(attribute.meaning, static_cast<uint32_t>(Meaning::tangent));
    frames.number(attribute.field_count, 4);
    require(attribute.field_count > 0, "an attribute has no fields");
    frames.number(header.stride, 16);
    for (uint32_t f = 0; f < attribute.field_count; ++f) {
        frames.number(attribute.widths[f], 32);
        require(attribute.widths[f] > 0, "a field has no bits");
        if (header.stride > 0) {
            frames.number(header.offsets[f], 128);
            require(header.offsets[f] + attribute.widths[f] <= 8 * header.stride,
                    "a field is outside its element");
        }
    }
    if (header.stride > 0) {
        frames.number(header.own_stream);
        frames.number(header.stream, header.own_stream);
    }
}

/// The low byte of a Cluster::form is a DGF block's biased exponent, and 0 for a float block or a compact
/// record.
inline constexpr uint32_t exponent_mask = 255;
/// Each nibble above it is the hint for packing one of the first attributes.
inline constexpr uint32_t hinted_attributes = 6;

inline uint32_t hint_shift(size_t attribute) {
    return static_cast<uint32_t>(8 + 4 * attribute);
}

struct UnitHeader {
    static constexpr uint32_t exponent_bias = 126;

    uint32_t triangles = 0;
    uint32_t clusters = 0;
    uint32_t members = 0; ///< the vertices of all clusters
    uint32_t vertices = 0;
    uint32_t points = 0;
    uint32_t biased_exponent = 0;
    uint32_t size = 0; ///< of the symbols that follow

    /// About the memory that decoding takes.
    uint64_t weight(size_t attribute_count) const {
        return 64 * (uint64_t{triangles} + clusters) + members * (32 + 16 * attribute_count);
    }
};

void frame(auto& frames, UnitHeader& header) {
    frames.number(header.triangles, max_unit_triangles);
    frames.number(header.clusters, header.triangles);
    frames.number(header.members, 3 * header.triangles);
    frames.number(header.vertices, header.members);
    frames.number(header.points, header.vertices);
    frames.number(header.biased_exponent, 2 * UnitHeader::exponent_bias);
    frames.number(header.size);
}

} // namespace sp::supercompress
