#include "gpu_words.hpp"

#include <scenepress/types/gpu_data.hpp>

namespace sp::types {

size_t write_gpu_words(const Geometry& geometry, uint32_t* words) {
    require(geometry.mode() == SP_TRIANGLES, "only triangles have GPU data");
    Vector<gpu_data::Stream> streams(2);
    for (const StreamView& stream : geometry.streams()) {
        const gpu_data::Stream entry{stream.name,   stream.type,
                                     stream.params, stream.as<std::byte>(),
                                     stream.layout, stream.attribute ? stream.attribute->base : nullptr};
        if (stream.is_attribute() && stream.layout.field_count > 0) {
            streams.push_back(entry);
        } else if (!stream.is_attribute() && !stream.is_side()) {
            streams[stream.storage ? 1 : 0] = entry;
        }
    }
    const gpu_data::Primitive primitive{streams, static_cast<uint32_t>(geometry.triangle_count()),
                                        geometry.cluster_layout().clusters,
                                        geometry.clusters() ? geometry.clusters()->cluster : nullptr};
    const size_t count = gpu_data::word_count(primitive);
    require(count <= UINT32_MAX && geometry.triangle_count() <= UINT32_MAX / 3,
            "GPU data holds less than 16 GiB and 2^32 corners; split the primitive");
    if (words) {
        gpu_data::write(primitive, words);
    }
    return count;
}

} // namespace sp::types
