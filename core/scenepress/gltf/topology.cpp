#include "scenepress/gltf/topology.hpp"

#include "scenepress/gltf/elements.hpp"
#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/parallel.hpp"

#include <numeric>

namespace scenepress::gltf {
namespace {

void set_indices(Primitive& primitive, const Array<uint32_t>& indices) {
    primitive.set(plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, indices.size(), indices.buffer()));
}

Array<uint32_t> unfold(std::span<const uint32_t> corners, uint32_t mode) {
    const size_t triangles = std::max<size_t>(corners.size(), 2) - 2;
    const Array<uint32_t> list(triangles * 3);
    const bool fan = mode == triangle_fan;
    parallel_for(triangles, elements_per_task, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            list[i * 3] = corners[fan ? i + 1 : i];
            list[i * 3 + 1] = corners[fan ? i + 2 : i + 1 + i % 2];
            list[i * 3 + 2] = corners[fan ? 0 : i + 2 - i % 2];
        }
    });
    return list;
}

/// Each of these two returns the distinct `indices` in order, and writes each index's place among them to
/// `ranks`.
std::vector<uint32_t> rank_by_sorting(std::span<const uint32_t> indices, std::span<uint32_t> ranks) {
    std::vector<uint32_t> used(indices.begin(), indices.end());
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    std::ranges::transform(indices, ranks.begin(), [&](uint32_t index) {
        return static_cast<uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    });
    return used;
}

std::vector<uint32_t> rank_by_table(std::span<const uint32_t> indices, uint32_t lowest, uint32_t highest,
                                    std::span<uint32_t> ranks) {
    std::vector<uint32_t> table(size_t{highest} - lowest + 1);
    for (const uint32_t index : indices) {
        table[index - lowest] = 1;
    }
    std::vector<uint32_t> used;
    for (size_t i = 0; i < table.size(); ++i) {
        if (table[i]) {
            table[i] = static_cast<uint32_t>(used.size());
            used.push_back(lowest + static_cast<uint32_t>(i));
        }
    }
    std::ranges::transform(indices, ranks.begin(), [&](uint32_t index) { return table[index - lowest]; });
    return used;
}

} // namespace

uint64_t make_triangle_list(Primitive& primitive, uint32_t mode) {
    if (!primitive.find(SP_INDICES)) {
        const Array<uint32_t> indices(primitive.vertex_count());
        parallel_for(indices.size(), elements_per_task, [&](size_t begin, size_t end) {
            std::iota(indices.data() + begin, indices.data() + end, static_cast<uint32_t>(begin));
        });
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
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (const uint32_t index : old_indices) {
        lowest = std::min(lowest, index);
        highest = std::max(highest, index);
    }
    if (highest >= primitive.vertex_count()) {
        throw Error("index " + std::to_string(highest) + " is past its " +
                    std::to_string(primitive.vertex_count()) + " vertices");
    }
    const Array<uint32_t> indices(old_indices.size());
    const bool are_close = highest - lowest < indices.size() * 16;
    remap(primitive, are_close ? rank_by_table(old_indices, lowest, highest, indices)
                               : rank_by_sorting(old_indices, indices));
    set_indices(primitive, indices);
}

} // namespace scenepress::gltf
