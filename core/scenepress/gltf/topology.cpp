#include "scenepress/gltf/topology.hpp"

#include "scenepress/gltf/elements.hpp"
#include "scenepress/scene/decode.hpp"

#include <numeric>
#include <unordered_map>

namespace scenepress::gltf {
namespace {

void set_indices(Primitive& primitive, const Array<uint32_t>& indices) {
    primitive.set(plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, indices.size(), indices.buffer()));
}

Array<uint32_t> unfold(std::span<const uint32_t> corners, uint32_t mode) {
    const size_t triangles = std::max<size_t>(corners.size(), 2) - 2;
    const Array<uint32_t> list(triangles * 3);
    for (size_t i = 0; i < triangles; ++i) {
        const bool fan = mode == triangle_fan;
        list[i * 3] = corners[fan ? i + 1 : i];
        list[i * 3 + 1] = corners[fan ? i + 2 : i + 1 + i % 2];
        list[i * 3 + 2] = corners[fan ? 0 : i + 2 - i % 2];
    }
    return list;
}

} // namespace

uint64_t make_triangle_list(Primitive& primitive, uint32_t mode) {
    if (!primitive.find(SP_INDICES)) {
        const Array<uint32_t> indices(primitive.vertex_count());
        std::iota(indices.begin(), indices.end(), 0U);
        set_indices(primitive, indices);
    }
    if (mode != SP_TRIANGLES) {
        set_indices(primitive, unfold(read_indices(primitive).as<uint32_t>(), mode));
    }
    Stream indices = primitive.get(SP_INDICES);
    const uint64_t stray = indices.count % 3;
    if (stray) {
        indices.count -= stray;
        indices.buffer = indices.buffer.slice(0, indices.count * element_size(plain_format(indices)));
        primitive.set(std::move(indices));
    }
    return stray;
}

void drop_unused_vertices(Primitive& primitive) {
    const Buffer old_buffer = read_indices(primitive);
    const auto old_indices = old_buffer.as<uint32_t>();
    const uint64_t vertex_count = primitive.vertex_count();
    const Array<uint32_t> indices(old_indices.size());
    std::unordered_map<uint32_t, uint32_t> numbers(indices.size() / 3);
    std::vector<uint32_t> sources;
    for (size_t i = 0; i < indices.size(); ++i) {
        const auto [entry, is_new] =
            numbers.try_emplace(old_indices[i], static_cast<uint32_t>(sources.size()));
        if (is_new) {
            if (entry->first >= vertex_count) {
                throw Error("index " + std::to_string(entry->first) + " is past its " +
                            std::to_string(vertex_count) + " vertices");
            }
            sources.push_back(entry->first);
        }
        indices[i] = entry->second;
    }
    remap(primitive, sources);
    set_indices(primitive, indices);
}

} // namespace scenepress::gltf
