#include "scenepress/scene/levels.hpp"

#include "scenepress/scene/decode.hpp"

#include <cassert>

namespace scenepress {

std::span<const sp::hierarchy::Part> hierarchy_of(const Primitive& primitive) {
    const Stream* stream = primitive.find(SP_HIERARCHY);
    return stream && stream->is_side() ? stream->buffer.as<sp::hierarchy::Part>()
                                       : std::span<const sp::hierarchy::Part>();
}

uint64_t finest_triangle_count(const Primitive& primitive) {
    const auto parts = hierarchy_of(primitive);
    uint64_t count = primitive.triangle_count();
    for (size_t i = 0; i < parts.size(); ++i) {
        count -= parts[i].is_finest() ? 0 : primitive.parts()[i].triangle_count;
    }
    return count;
}

Primitive finest_level(const Primitive& primitive) {
    const auto parts = hierarchy_of(primitive);
    assert(!parts.empty());
    Primitive flat = primitive.find(SP_CLUSTERS) ? decode(primitive) : primitive;
    const Buffer all = read_indices(flat);
    const Array<uint32_t> indices(3 * finest_triangle_count(primitive));
    const uint32_t* from = all.as<uint32_t>().data();
    uint32_t* to = indices.data();
    for (size_t i = 0; i < parts.size(); ++i) {
        const size_t count = size_t{3} * primitive.parts()[i].triangle_count;
        to = std::copy_n(from, parts[i].is_finest() ? count : 0, to);
        from += count;
    }
    flat.remove(SP_INDICES);
    flat.set(plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, indices.size(), indices.buffer()));
    return flat;
}

} // namespace scenepress
