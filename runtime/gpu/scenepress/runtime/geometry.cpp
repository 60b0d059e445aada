#include "scenepress/runtime/geometry.hpp"

#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/error.hpp"
#include "scenepress/scene/parallel.hpp"

#include <numeric>

namespace scenepress::runtime {
namespace {

enum Mode : uint32_t { points, lines, line_loop, line_strip };

constexpr VkDeviceSize usual_buffer_size = VkDeviceSize{512} << 20;
/// A DGF block is then one cache line.
constexpr VkDeviceSize range_alignment = 128;

VkPrimitiveTopology topology_of(uint32_t mode) {
    switch (mode) {
    case points:
        return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    case lines:
        return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    case line_loop:
    case line_strip:
        return VK_PRIMITIVE_TOPOLOGY_LINE_STRIP;
    default:
        return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    }
}

/// Vulkan has no line loops, and 8-bit indices only as an option.
Stream drawable_indices(const Primitive& primitive) {
    const Stream* stream = primitive.find(SP_INDICES);
    if (stream && primitive.layout(*stream).stride > 1 && primitive.mode() != line_loop) {
        return *stream;
    }
    const Buffer buffer = read_indices(primitive);
    std::vector<uint32_t> indices(buffer.as<uint32_t>().begin(), buffer.as<uint32_t>().end());
    if (primitive.mode() == line_loop && !indices.empty()) {
        indices.push_back(indices.front());
    }
    return plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, indices.size(), Buffer::copy_of(indices));
}

Box box_of(const Primitive& primitive, const sp_cluster_layout& clusters) {
    if (clusters.has_positions) {
        return {{clusters.min[0], clusters.min[1], clusters.min[2]},
                {clusters.max[0], clusters.max[1], clusters.max[2]}};
    }
    if (!primitive.find("POSITION")) {
        return {};
    }
    const Floats positions = read_floats(primitive, "POSITION");
    sp::Box box;
    for (const glm::vec3& position : positions.buffer.as<glm::vec3>()) {
        box.add(position);
    }
    return {box.low, box.high};
}

SpStream record_of(const Stream& stream, const sp_layout& layout) {
    SpStream record{
        .stride = layout.stride, .count = static_cast<uint32_t>(stream.count), .params = stream.params};
    for (uint32_t i = 0; i < layout.field_count; ++i) {
        record.offsets[static_cast<int>(i)] = layout.fields[i].offset;
        record.widths[static_cast<int>(i)] = layout.fields[i].width;
    }
    if (const auto morph = morph_of(stream.name)) {
        record.target = morph->target;
        record.moves = morph->moves;
    }
    return record;
}

} // namespace

std::vector<Buffer> describe_streams(const Primitive& primitive, GpuPrimitive& result) {
    if (std::max(primitive.vertex_count(), primitive.triangle_count() * 3) > INT32_MAX) {
        throw Error("the runtime draws primitives of up to 2^31 vertices and indices");
    }
    result.form = form_of(primitive);
    result.topology = topology_of(primitive.mode());
    result.vertex_count = static_cast<uint32_t>(primitive.vertex_count());
    result.clusters = primitive.cluster_layout().value_or(sp_cluster_layout{});
    result.box = box_of(primitive, result.clusters);

    std::vector<Buffer> buffers;
    const auto add = [&](const Stream& stream, const sp_layout& layout) {
        result.records.push_back(record_of(stream, layout));
        buffers.push_back(stream.buffer);
    };
    if (result.form.clusters) {
        add(primitive.get(SP_CLUSTERS), {});
        result.records.back().count = result.clusters.clusters;
        result.index_count = result.clusters.triangles * 3;
    } else {
        const Stream indices = drawable_indices(primitive);
        add(indices, primitive.layout(indices));
        result.index_count = static_cast<uint32_t>(indices.count);
        result.index_type = result.records.back().stride == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32;
    }
    add(result.form.storage ? primitive.get(SP_PACKED) : Stream{}, {});
    for (const Stream& stream : primitive.streams()) {
        if (stream.is_attribute() && primitive.layout(stream).field_count > 0) {
            add(stream, primitive.layout(stream));
        }
    }
    return buffers;
}

size_t Arena::reserve(VkDeviceSize size) {
    size = divide_up(size, range_alignment) * range_alignment;
    if (sizes_.empty() || (sizes_.back() > 0 && sizes_.back() + size > usual_buffer_size)) {
        sizes_.push_back(0);
    }
    places_.emplace_back(sizes_.size() - 1, sizes_.back());
    sizes_.back() += size;
    return places_.size() - 1;
}

void Arena::allocate(const Gpu& gpu, VkBufferUsageFlags more_usage) {
    for (const VkDeviceSize size : sizes_) {
        // Decoders may read a little past their streams: see SP_PADDED.
        buffers_.push_back(create_buffer(gpu, size + range_alignment, Memory::device, more_usage));
    }
}

GpuRange Arena::range(size_t number) const {
    const auto [buffer, offset] = places_[number];
    return {buffers_[buffer].handle, offset, buffers_[buffer].address + offset};
}

uint64_t Arena::bytes() const {
    return std::accumulate(sizes_.begin(), sizes_.end(), uint64_t{0});
}

Geometry upload_geometry(Uploader& uploader, std::span<const std::shared_ptr<const Primitive>> primitives,
                         const PartSources& sources) {
    Geometry geometry{.primitives = std::vector<GpuPrimitive>(primitives.size())};
    std::vector<std::vector<Buffer>> buffers(primitives.size());
    parallel_each(primitives.size(), [&](size_t i) {
        GpuPrimitive& result = geometry.primitives[i];
        buffers[i] = describe_streams(*primitives[i], result);
        if (!sources.empty() && sources[i]) {
            result.form.cluster_features = Form{}.cluster_features; // other parts may use any
            result.clusters.max_vertices = sources[i]->layout.max_vertices;
            result.clusters.max_triangles = sources[i]->layout.max_triangles;
            result.box = box_of(*primitives[i], sources[i]->layout);
        }
    });

    std::map<std::pair<const std::byte*, size_t>, size_t> ranges;
    for (const std::vector<Buffer>& own : buffers) {
        for (const Buffer& buffer : own) {
            if (const auto [entry, is_new] = ranges.try_emplace({buffer.data(), buffer.size()}); is_new) {
                entry->second = geometry.streams.reserve(buffer.size());
            }
        }
    }
    geometry.streams.allocate(uploader.gpu());
    for (const GpuBuffer& buffer : geometry.streams.buffers()) {
        uploader.keep(buffer.handle);
    }
    for (const auto& [bytes, number] : ranges) {
        const GpuRange range = geometry.streams.range(number);
        uploader.write(range.buffer, range.offset, {bytes.first, bytes.second});
    }

    const auto range_of = [&](const Buffer& buffer) {
        return geometry.streams.range(ranges.at({buffer.data(), buffer.size()}));
    };
    for (size_t i = 0; i < primitives.size(); ++i) {
        GpuPrimitive& primitive = geometry.primitives[i];
        primitive.indices = range_of(buffers[i][SP_TOPOLOGY]);
        for (size_t stream = 0; stream < buffers[i].size(); ++stream) {
            primitive.records[stream].data = range_of(buffers[i][stream]).address;
        }
    }
    upload_records(uploader, geometry);
    return geometry;
}

void upload_records(Uploader& uploader, Geometry& geometry) {
    std::vector<SpStream> all;
    for (GpuPrimitive& primitive : geometry.primitives) {
        primitive.streams = all.size() * sizeof(SpStream);
        all.insert(all.end(), primitive.records.begin(), primitive.records.end());
    }
    if (!all.empty()) {
        // lavapipe runs a loop over streams once too often, with no lane active, and still follows its
        // indices.
        all.push_back(all.back());
    }
    geometry.records = uploader.upload(all);
    for (GpuPrimitive& primitive : geometry.primitives) {
        primitive.streams += geometry.records.address;
    }
}

} // namespace scenepress::runtime
