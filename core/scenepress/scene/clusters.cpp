#include "scenepress/scene/clusters.hpp"

#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/parallel.hpp"
#include "scenepress/scene/status.hpp"

#include <numeric>

namespace scenepress {

namespace {

constexpr size_t clusters_per_task = 256;

void advance(ClusterPlace& place, const sp_cluster_header& header) {
    place.index += 1;
    place.first_vertex += header.vertex_count;
    place.first_triangle += header.triangle_count;
}

ClusterPlace sum(const ClusterPlace& a, const ClusterPlace& b) {
    return {a.index + b.index, a.first_vertex + b.first_vertex, a.first_triangle + b.first_triangle};
}

} // namespace

Buffer read_cluster_headers(const Primitive& primitive) {
    const Stream* stream = primitive.find(SP_CLUSTERS);
    const Array<sp_cluster_header> headers(stream ? stream->count : 0);
    parallel_for(headers.size(), 16 * clusters_per_task, [&](size_t begin, size_t end) {
        const sp_cluster_type& type = primitive.types().cluster(stream->type);
        for (size_t i = begin; i < end; ++i) {
            type.header(&stream->params, bytes_of(stream->buffer), static_cast<uint32_t>(i), &headers[i]);
        }
    });
    return headers.buffer();
}

ClusterPlace for_each_cluster(const Primitive& primitive,
                              const std::function<void(const sp_cluster&, const ClusterPlace&)>& visit,
                              ClusterDetail detail) {
    const Stream& stream = primitive.get(SP_CLUSTERS);
    const sp_cluster_type& type = primitive.types().cluster(stream.type);

    // First what each task holds, one place late, and then the sums of those.
    std::vector<ClusterPlace> task_starts((stream.count + clusters_per_task - 1) / clusters_per_task + 1);
    parallel_for(stream.count, 16 * clusters_per_task, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            sp_cluster_header header{};
            type.header(&stream.params, bytes_of(stream.buffer), static_cast<uint32_t>(i), &header);
            advance(task_starts[i / clusters_per_task + 1], header);
        }
    });
    std::partial_sum(task_starts.begin(), task_starts.end(), task_starts.begin(), sum);

    parallel_for(stream.count, clusters_per_task, [&](size_t begin, size_t end) {
        sp_cluster cluster{};
        for (ClusterPlace place = task_starts[begin / clusters_per_task]; place.index < end;
             advance(place, cluster.header)) {
            const auto index = static_cast<uint32_t>(place.index);
            if (detail == ClusterDetail::all) {
                type.decode(&stream.params, bytes_of(stream.buffer), index, &cluster);
            } else {
                type.header(&stream.params, bytes_of(stream.buffer), index, &cluster.header);
            }
            visit(cluster, place);
        }
    });
    return task_starts.back();
}

PackedAttributes::PackedAttributes(const Primitive& primitive)
    : storage_(primitive.get(SP_PACKED)), type_(primitive.types().storage(storage_.type)) {
    for (const Stream& stream : primitive.streams()) {
        if (stream.is_attribute()) {
            members_.push_back(
                {&stream, primitive.layout(stream), primitive.types().attribute(stream.type).validate});
        }
    }
}

void PackedAttributes::read(const sp_cluster& cluster, size_t index, uint32_t& cursor,
                            uint32_t (*fields)[4]) const {
    check(type_.read(&storage_.params, bytes_of(storage_.buffer), &cluster, &members_[index].layout, &cursor,
                     fields));
}

} // namespace scenepress
