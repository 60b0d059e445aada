#include "cluster_source.hpp"

#include <scenepress/sdk/fields.hpp>
#include <scenepress/types/compact_reader.hpp>
#include <scenepress/types/dgf_reader.hpp>
#include <scenepress/types/dgf_writer.hpp>
#include <scenepress/types/normal_word.hpp>
#include <scenepress/types/packed_reader.hpp>
#include <scenepress/types/packed_writer.hpp>
#include <scenepress/types/uv.hpp>

#include <map>

namespace sp::supercompress {
namespace {

using namespace glsl;

Meaning meaning_of(const Stream& stream) {
    const uint32_t component = stream.is_plain() ? stream.params.words[0] : 0;
    if (stream.type == SP_FIXED || component == SP_INT8 || component == SP_INT16) {
        return Meaning::signed_numbers;
    }
    return stream.type == SP_OCTAHEDRAL ? Meaning::normal
           : stream.type == SP_DIAMOND  ? Meaning::tangent
                                        : Meaning::numbers;
}

void read_controls(const SpStrip& strip, std::span<uint8_t> controls) {
    controls[0] = restart;
    for (uint32_t t = 1; t < strip.triangle_count; ++t) {
        controls[t] = strip::bits_from(strip.data, strip.top - 2 * t) & 3;
    }
}

} // namespace

std::optional<ClusterSource> ClusterSource::of(const PrimitiveView& primitive) {
    const auto clusters = primitive.find(SP_CLUSTERS);
    const auto packed = primitive.find(SP_PACKED);
    if (!clusters || clusters->count == 0 || (packed && packed->type != packed::type_id) ||
        (clusters->type != compact::type_id && !dgf::is_type(clusters->type))) {
        return std::nullopt;
    }
    ClusterSource source;
    source.clusters_ = *clusters;
    source.packed_ = packed ? packed->buffer : Buffer();
    std::map<std::pair<const std::byte*, uint32_t>, uint32_t> first_users;
    const std::vector<Stream> streams = primitive.streams();
    for (uint32_t index = 0; index < streams.size(); ++index) {
        const Stream& stream = streams[index];
        if (!stream.is_attribute()) {
            continue;
        }
        source.has_elements_ = !packed;
        const sp_layout layout = primitive.layout(stream.name);
        AttributeHeader header{{meaning_of(stream), layout.field_count}};
        if (!packed) {
            if (stream.buffer.sparse() || layout.field_count == 0 || layout.stride > 16) {
                continue;
            }
            header.stride = layout.stride;
            header.own_stream = index;
            header.stream =
                first_users.try_emplace({stream.buffer.data(), layout.stride}, index).first->second;
        }
        for (uint32_t f = 0; f < layout.field_count; ++f) {
            header.attribute.widths[f] = layout.fields[f].width;
            header.offsets[f] = layout.fields[f].offset;
        }
        source.headers_.push_back(header);
        source.layouts_.push_back(layout);
        source.buffers_.push_back(stream.buffer);
    }
    return source;
}

bool ClusterSource::read_record(uint32_t index, Read& read) const {
    compact::decode_record(clusters_.buffer.data(), index, read.cluster);
    read_controls(sp_compact_strip(sp_compact_cluster(clusters_.buffer.data(), {}, index).data),
                  read.controls);
    read.form = 0;
    const float* coordinates = read.cluster.positions[0];
    return std::none_of(coordinates, coordinates + 3 * read.cluster.header.vertex_count,
                        [](float value) { return value == 0 && std::signbit(value); });
}

bool ClusterSource::read_block(uint32_t index, uint32_t first_triangle, Read& read) const {
    sp_params params = clusters_.params;
    std::fill_n(params.words + sp_dgf_origin, 3, 0); // the parameters keep it
    dgf::decode_block(params, clusters_.buffer.data(), index, read.cluster);
    const SpCluster block = sp_dgf_cluster(clusters_.buffer.data(), params, index);
    if (sp_word(block.data, 4) != (dgf::has_user_data | first_triangle)) {
        return false;
    }
    if (sp_dgf_is_float_block(block.data)) {
        read.controls.fill(restart);
        read.form = 0;
        return true;
    }
    read_controls(sp_dgf_strip(block), read.controls);
    read.form = sp_word(block.data, 1) & exponent_mask;

    // Another encoder's blocks may have palettes, or a box that ours would not choose.
    uvec3 low(UINT32_MAX);
    uvec3 high(0);
    for (uint32_t v = 0; v < block.vertex_count; ++v) {
        const uvec3 offset(read.cluster.grid[0][v], read.cluster.grid[1][v], read.cluster.grid[2][v]);
        low = min(low, offset);
        high = max(high, offset);
    }
    return sp_word(block.data, 0) / dgf::opaque == 1 && (sp_word(block.data, 3) & 0xf0) == 0 &&
           low == uvec3(0) && dgf::widths_for(high) == sp_dgf_widths(block.data);
}

void ClusterSource::read_values(Read& read, std::span<Rows> values) const {
    const sp_cluster& cluster = read.cluster;
    uint32_t cursor = 0;
    for (size_t i = 0; i < layouts_.size(); ++i) {
        if (!packed_) {
            read_fields(buffers_[i].as<std::byte>(), layouts_[i], cluster.elements[0],
                        cluster.header.vertex_count, values[i].fields);
            continue;
        }
        SpTable table{};
        const char* fault = packed::read_table({packed_.data(), packed_.size()}, cluster, layouts_[i], cursor,
                                               values[i].fields, &table);
        require(fault == nullptr, fault);
        if (i < hinted_attributes) {
            read.form |= packed::RecordWriter::hint_for(table) << hint_shift(i);
        }
    }
}

bool ClusterSource::read(uint32_t first, uint32_t count, uint32_t vertex, uint32_t triangle,
                         UnitBuilder& builder) const {
    std::vector<Rows> values(layouts_.size());
    const bool is_compact = clusters_.type == compact::type_id;
    Read read{};
    for (uint32_t index = first; index < first + count; ++index) {
        if (!(is_compact ? read_record(index, read) : read_block(index, triangle, read)) ||
            (has_elements_ && read.cluster.elements[0] != vertex)) {
            return false;
        }
        read_values(read, values);
        const sp_cluster_header& header = read.cluster.header;
        if (!builder.add(read.cluster, std::span(read.controls).first(header.triangle_count), read.form,
                         values)) {
            return false;
        }
        vertex += header.vertex_count;
        triangle += header.triangle_count;
    }
    return builder.finish();
}

} // namespace sp::supercompress
