#include "scenepress/scene/scene.hpp"

#include "scenepress/scene/document.hpp"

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
    void add(const Primitive& primitive) {
        for (const Stream& stream : primitive.streams()) {
            if (!stream.buffer || !seen_.emplace(stream.buffer.data(), stream.buffer.size()).second) {
                continue;
            }
            if (stream.name == SP_CLUSTERS) {
                row(stream.name) += stream.buffer.size();
            } else {
                share_out(primitive, stream);
            }
        }
    }

    std::vector<StreamSize> take() { return std::move(rows_); }

private:
    /// Divides a buffer among the streams that live in it, by their weights.
    void share_out(const Primitive& primitive, const Stream& owner) {
        std::vector<StreamSize> weights;
        uint64_t weight_left = 0;
        for (const Stream& stream : primitive.streams()) {
            if (owner.name == SP_PACKED ? stream.is_attribute()
                                        : stream.buffer.data() == owner.buffer.data()) {
                const bool has_fields = stream.is_attribute() && stream.buffer;
                weights.push_back({stream.name, has_fields ? field_bits(primitive.layout(stream))
                                                           : std::max<uint64_t>(stream.packed_bytes, 1)});
                weight_left += weights.back().bytes;
            }
        }
        uint64_t bytes_left = owner.buffer.size();
        for (const auto& [name, weight] : weights) {
            const double share = static_cast<double>(weight) / static_cast<double>(weight_left);
            const auto bytes =
                std::min(bytes_left, static_cast<uint64_t>(static_cast<double>(bytes_left) * share));
            row(name) += bytes;
            bytes_left -= bytes;
            weight_left -= weight;
        }
    }

    uint64_t& row(std::string_view name) {
        name = name.starts_with("targets/") ? "targets" : name;
        const auto found = std::ranges::find(rows_, name, &StreamSize::name);
        return (found == rows_.end() ? rows_.emplace_back(StreamSize{std::string(name)}) : *found).bytes;
    }

    std::set<std::pair<const std::byte*, size_t>> seen_;
    std::vector<StreamSize> rows_;
};

} // namespace

Scene::Scene(std::shared_ptr<const Document> from)
    : document(std::move(from)), views(document->list("bufferViews").size()),
      primitives(document->primitive_count()) {}

std::vector<StreamSize> stream_sizes(std::span<const std::shared_ptr<const Primitive>> primitives) {
    SizeTable table;
    for (const auto& primitive : primitives) {
        if (primitive) {
            table.add(*primitive);
        }
    }
    return table.take();
}

uint64_t triangle_count(const Scene& scene) {
    uint64_t count = 0;
    for (const auto& primitive : scene.primitives) {
        count += primitive ? primitive->triangle_count() : 0;
    }
    return count;
}

} // namespace scenepress
