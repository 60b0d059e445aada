#include "scenepress/scene/error.hpp"
#include "scenepress/scene/parallel.hpp"
#include "scenepress/scene/primitive.hpp"

#include <cstring>

namespace scenepress {

namespace {

constexpr size_t vertices_per_task = 1 << 16;

struct Gather {
    Buffer from;
    uint32_t stride = 0;
    Array<std::byte> to;
};

/// A stride known at compile time makes each copy one or two moves; 0 takes it from `gather`.
template <uint32_t known_stride>
void copy_elements(const Gather& gather, std::span<const uint32_t> sources, size_t first) {
    const size_t stride = known_stride ? known_stride : gather.stride;
    const std::byte* from = gather.from.data();
    std::byte* to = gather.to.data() + first * stride;
    for (const uint32_t source : sources) {
        std::memcpy(to, from + source * stride, stride);
        to += stride;
    }
}

auto copier_for(uint32_t stride) {
    switch (stride) {
    case 4:
        return copy_elements<4>;
    case 8:
        return copy_elements<8>;
    case 12:
        return copy_elements<12>;
    case 16:
        return copy_elements<16>;
    default:
        return copy_elements<0>;
    }
}

} // namespace

void remap(Primitive& primitive, std::span<const uint32_t> sources) {
    const auto clusters = primitive.cluster_layout();
    if (clusters && clusters->has_positions) {
        throw Error("the vertices of clusters that hold positions cannot be remapped; decode them first");
    }

    std::vector<Gather> gathers;
    std::vector<Stream> streams;
    uint64_t vertex_count = UINT64_MAX;
    for (const Stream& stream : primitive.streams()) {
        if (!stream.is_attribute()) {
            continue;
        }
        const uint32_t stride = primitive.layout(stream).stride;
        auto gather = std::ranges::find_if(gathers, [&](const Gather& other) {
            return other.from.data() == stream.buffer.data() && other.stride == stride;
        });
        if (gather == gathers.end()) {
            gather =
                gathers.insert(gather, {stream.buffer, stride, Array<std::byte>(sources.size() * stride)});
        }
        vertex_count = std::min(vertex_count, stream.count);
        streams.push_back(stream);
        streams.back().count = sources.size();
        streams.back().buffer = gather->to.buffer();
    }

    parallel_for(sources.size(), vertices_per_task, [&](size_t begin, size_t end) {
        const auto range = sources.subspan(begin, end - begin);
        if (const uint32_t last = std::ranges::max(range); last >= vertex_count) {
            throw Error("the remap names vertex " + std::to_string(last) + " of " +
                        std::to_string(vertex_count));
        }
        for (const Gather& gather : gathers) {
            copier_for(gather.stride)(gather, range, begin);
        }
    });
    for (Stream& stream : streams) {
        primitive.set(std::move(stream));
    }
}

} // namespace scenepress
