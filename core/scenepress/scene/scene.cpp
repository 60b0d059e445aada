#include "scenepress/scene/scene.hpp"

#include "scenepress/scene/document.hpp"
#include "scenepress/scene/levels.hpp"
#include "scenepress/scene/sparse.hpp"

#include <set>

namespace scenepress {

namespace {

uint64_t field_bits(const sp_layout& layout) {
    uint64_t bits = layout.field_count == 0 ? layout.stride * 8 : 0;
    for (const sp_field& field : std::span(layout.fields, layout.field_count)) {
        bits += field.width;
    }
    return bits;
}

class SizeTable {
public:
    explicit SizeTable(Sizes sizes) : sizes_(sizes) {}

    void add(const Primitive& primitive) {
        std::map<Buffer::Identity, std::vector<const Stream*>> tenants;
        for (const Stream& stream : primitive.streams()) {
            const Stream& home = stream.buffer || !stream.is_attribute() || !primitive.find(SP_PACKED)
                                     ? stream
                                     : primitive.get(SP_PACKED);
            if (stream.name != SP_PACKED) {
                tenants[home.buffer.identity()].push_back(&stream);
            }
        }
        const bool pads = sizes_ == Sizes::as_written && primitive.is_plain();
        for (const Stream& stream : primitive.streams()) {
            if (!stream.buffer || !is_new(stream.buffer)) {
                continue;
            }
            uint64_t bytes = stream.buffer.size();
            if (const Sparse* sparse = stream.buffer.sparse()) {
                const size_t entries = sparse->indices.as<uint32_t>().size();
                bytes = (is_new(sparse->values) ? sparse->values.size() : 0) +
                        (is_new(sparse->indices) ? entries * sparse_index_size(sparse->count) : 0);
            } else if (stream.name == SP_INDICES && sizes_ == Sizes::as_written) {
                const uint32_t type = written_index_type(primitive);
                bytes = stream.count * (type == SP_UINT8 ? 1 : type == SP_UINT16 ? 2 : 4);
            } else if (pads) {
                bytes = stream.count * ((primitive.layout(stream).stride + 3) / 4 * 4);
            }
            share_out(primitive, tenants[stream.buffer.identity()], bytes);
        }
        for (const Stream& stream : primitive.side_streams()) {
            row(stream.name) += is_new(stream.buffer) ? stream.buffer.size() : 0;
        }
    }

    std::vector<StreamSize> take() { return std::move(rows_); }

private:
    bool is_new(const Buffer& buffer) { return seen_.insert(buffer.identity()).second; }

    /// Divides a buffer's bytes among the streams that live in it, by their weights.
    void share_out(const Primitive& primitive, std::span<const Stream* const> streams, uint64_t bytes_left) {
        // Clusters that share their buffer with packed attributes get what those leave.
        uint64_t unclaimed = bytes_left;
        for (const Stream* stream : streams) {
            unclaimed -= std::min(unclaimed, stream->packed_bytes);
        }
        const auto weight = [&](const Stream* stream) {
            const bool has_fields = stream->is_attribute() && stream->buffer;
            return has_fields ? field_bits(primitive.layout(*stream))
                              : std::max<uint64_t>(
                                    stream->name == SP_CLUSTERS ? unclaimed : stream->packed_bytes, 1);
        };
        uint64_t weight_left = 0;
        for (const Stream* stream : streams) {
            weight_left += weight(stream);
        }
        for (const Stream* stream : streams) {
            const double share = static_cast<double>(weight(stream)) / static_cast<double>(weight_left);
            const auto bytes =
                std::min(bytes_left, static_cast<uint64_t>(static_cast<double>(bytes_left) * share));
            row(stream->name) += bytes;
            bytes_left -= bytes;
            weight_left -= weight(stream);
        }
    }

    uint64_t& row(std::string_view name) {
        name = sp::parse_morph_name(name) ? "targets" : name;
        const auto found = std::ranges::find(rows_, name, &StreamSize::name);
        return (found == rows_.end() ? rows_.emplace_back(StreamSize{std::string(name)}) : *found).bytes;
    }

    Sizes sizes_;
    std::set<Buffer::Identity> seen_;
    std::vector<StreamSize> rows_;
};

} // namespace

Scene::Scene(std::shared_ptr<const Document> from)
    : document(std::move(from)), views(document->list("bufferViews").size()),
      primitives(document->primitive_count()) {}

std::vector<StreamSize> stream_sizes(std::span<const std::shared_ptr<const Primitive>> primitives,
                                     Sizes sizes) {
    SizeTable table(sizes);
    for (const auto& primitive : primitives) {
        if (primitive) {
            table.add(*primitive);
        }
    }
    return table.take();
}

uint32_t written_index_type(const Primitive& primitive) {
    // The largest value of each type is reserved for restarting strips.
    const Stream* indices = primitive.find(SP_INDICES);
    if (indices && primitive.layout(*indices).stride == 1 && primitive.vertex_count() <= UINT8_MAX) {
        return SP_UINT8;
    }
    return primitive.vertex_count() <= UINT16_MAX ? SP_UINT16 : SP_UINT32;
}

uint64_t triangle_count(const Scene& scene) {
    uint64_t count = 0;
    for (const auto& primitive : scene.primitives) {
        count += primitive ? finest_triangle_count(*primitive) : 0;
    }
    return count;
}

} // namespace scenepress
