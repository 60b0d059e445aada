#include "primitive.hpp"

#include "cluster_source.hpp"
#include "frame_writer.hpp"

#include <atomic>
#include <numeric>

namespace sp::supercompress {
namespace {

/// Larger units find more repeats, and smaller ones leave more for other threads and stay in a core's cache.
constexpr uint64_t unit_triangles = 1U << 15;
/// Keeps the units of primitives with many morph targets within some tens of megabytes.
constexpr uint64_t unit_values = 1U << 20;

struct Job {
    size_t part = 0;
    uint32_t first_cluster = 0;
    uint32_t first_member = 0;
    uint32_t first_triangle = 0;
    UnitHeader header;
    Bytes bytes;
};

/// Cuts each part evenly.
std::vector<Job> cut_units(std::span<const sp_part> parts, std::span<const sp_cluster_header> clusters,
                           size_t attribute_count) {
    const uint64_t limit = std::min(unit_triangles, unit_values / (attribute_count + 1) + 1);
    std::vector<Job> jobs;
    Job next;
    for (const sp_part& part : parts) {
        const uint64_t units = (part.triangle_count + limit - 1) / limit;
        for (uint32_t i = 0; i < part.cluster_count; ++i) {
            if (i == 0 || jobs.back().header.triangles * units >= part.triangle_count) {
                jobs.push_back(next);
            }
            const sp_cluster_header& cluster = clusters[next.first_cluster++];
            UnitHeader& header = jobs.back().header;
            ++header.clusters;
            header.members += cluster.vertex_count;
            header.triangles += cluster.triangle_count;
            next.first_member += cluster.vertex_count;
            next.first_triangle += cluster.triangle_count;
        }
        ++next.part;
    }
    return jobs;
}

bool run(Job& job, const ClusterSource& source, std::span<const Attribute> attributes, Effort effort) {
    UnitHeader& header = job.header;
    UnitBuilder builder(attributes.size(), header.members);
    if (!source.read(job.first_cluster, header.clusters, job.first_member, job.first_triangle, builder)) {
        return false;
    }
    Bytes symbols;
    encode_unit(builder, attributes, effort, symbols);
    pad_for(header.weight(attributes.size()), symbols);
    header.vertices = builder.unit.vertex_count();
    header.points = static_cast<uint32_t>(builder.unit.points.size());
    header.biased_exponent = builder.unit.exponent + UnitHeader::exponent_bias;
    header.size = static_cast<uint32_t>(symbols.size());
    FrameWriter frames(job.bytes);
    frame(frames, header);
    frames.append(symbols);
    return true;
}

/// Null if the units take over 4 GiB.
Buffer join(std::span<const AttributeHeader> attributes, size_t part_count, std::span<const Job> jobs) {
    std::vector<uint32_t> ends(part_count);
    uint64_t size = 0;
    for (const Job& job : jobs) {
        ends[job.part] += static_cast<uint32_t>(job.bytes.size());
        size += job.bytes.size();
    }
    if (size > UINT32_MAX) {
        return {};
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    Bytes head;
    FrameWriter frames(head);
    frames.number(attributes.size());
    for (AttributeHeader header : attributes) {
        frame(frames, header);
    }
    frames.number(part_count - 1);
    frames.append(std::as_bytes(std::span(ends).first(part_count - 1)));
    const Array<std::byte> all(head.size() + size);
    auto next = std::ranges::copy(head, all.begin()).out;
    for (const Job& job : jobs) {
        next = std::ranges::copy(job.bytes, next).out;
    }
    return all.buffer();
}

} // namespace

void encode_primitive(const PrimitiveView& primitive, Effort effort, std::span<Buffer> coded) {
    const std::optional<ClusterSource> source = ClusterSource::of(primitive);
    if (!source) {
        return;
    }
    std::vector<Attribute> attributes(source->headers().size());
    std::ranges::transform(source->headers(), attributes.begin(), &AttributeHeader::attribute);
    const std::vector<sp_part> parts = primitive.parts();
    std::vector<Job> jobs = cut_units(parts, primitive.cluster_headers(), attributes.size());
    std::atomic<bool> fits = true;
    parallel_each(jobs.size(), [&](size_t i) {
        if (fits && !run(jobs[i], *source, attributes, effort)) {
            fits = false;
        }
    });
    const Buffer bytes = fits ? join(source->headers(), parts.size(), jobs) : Buffer();
    if (!bytes) {
        return;
    }
    const Buffer nothing = bytes.slice(0, 0);
    for (size_t i = 0; const Stream& stream : primitive.streams()) {
        coded[i++] = stream.name == SP_CLUSTERS ? bytes : stream.name == SP_PACKED ? nothing : Buffer();
    }
    for (const AttributeHeader& header : source->headers()) {
        if (header.stride > 0) {
            coded[header.own_stream] = nothing;
        }
    }
}

} // namespace sp::supercompress
