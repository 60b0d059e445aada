// Reads the clusters of a primitive, of any type that there is a model for.
#pragma once

#include "unit_builder.hpp"

#include <scenepress/sdk/primitive.hpp>
#include <scenepress/supercompress/framing.hpp>

namespace sp::supercompress {

class ClusterSource {
public:
    /// Nothing unless the primitive has such clusters, and any packed attributes are of today's type.
    static std::optional<ClusterSource> of(const PrimitiveView& primitive);

    /// The attributes that are read with the clusters. Those that are not, such as sparse ones, keep their
    /// bytes.
    std::span<const AttributeHeader> headers() const { return headers_; }

    /// Adds the clusters from `first` on, which start at the given vertex and triangle. False if the decoder
    /// could not make one of them again.
    bool read(uint32_t first, uint32_t count, uint32_t vertex, uint32_t triangle, UnitBuilder& builder) const;

private:
    struct Read {
        sp_cluster cluster;
        std::array<uint8_t, max_cluster_size> controls;
        uint32_t form;
    };

    bool read_record(uint32_t index, Read& read) const;
    bool read_block(uint32_t index, uint32_t first_triangle, Read& read) const;
    void read_values(Read& read, std::span<Rows> values) const;

    Stream clusters_;
    Buffer packed_;
    bool has_elements_ = false;
    std::vector<AttributeHeader> headers_;
    std::vector<sp_layout> layouts_;
    std::vector<Buffer> buffers_;
};

} // namespace sp::supercompress
