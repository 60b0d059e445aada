#include "count.hpp"

#include "../common/rows.hpp"

#include <scenepress/sdk/levels.hpp>

namespace stats {
namespace {

std::vector<Level> levels_of(const sp::PrimitiveView& primitive) {
    const auto parts = sp::hierarchy_of(primitive);
    if (parts.empty()) {
        return {{primitive.triangle_count()}};
    }
    const std::vector<sp_part> sizes = primitive.parts();
    std::vector<Level> levels;
    for (uint32_t level = 0; level < sp::hierarchy::level_count(parts); ++level) {
        const std::vector<uint32_t> chosen = sp::hierarchy::cut_at_level(parts, level);
        levels.push_back(
            {sp::triangle_count(sizes, chosen),
             static_cast<uint64_t>(std::ranges::count(parts, level, &sp::hierarchy::Part::level)),
             sp::hierarchy::error_of(parts, chosen)});
    }
    return levels;
}

} // namespace

Spread& Spread::operator+=(const Spread& other) {
    if (other.count > 0) {
        *this = {count + other.count, sum + other.sum, count ? std::min(min, other.min) : other.min,
                 std::max(max, other.max)};
    }
    return *this;
}

Counts& Counts::operator+=(const Counts& other) {
    primitive_triangles += other.primitive_triangles;
    primitive_vertices += other.primitive_vertices;
    unique_vertices += other.unique_vertices;
    meshlet_triangles += other.meshlet_triangles;
    meshlet_vertices += other.meshlet_vertices;
    part_triangles += other.part_triangles;
    levels.resize(std::max(levels.size(), other.levels.size()),
                  {levels.back().triangles, 0, levels.back().error});
    for (size_t i = 0; i < levels.size(); ++i) {
        const Level& more = other.levels[std::min(i, other.levels.size() - 1)];
        levels[i] = {levels[i].triangles + more.triangles,
                     levels[i].parts + (i < other.levels.size() ? more.parts : 0),
                     std::max(levels[i].error, more.error)};
    }
    for (const auto& [stream, elements] : other.side_elements) {
        side_elements[stream] += elements;
    }
    uncompressed_bytes += other.uncompressed_bytes;
    return *this;
}

Counts count(const sp::PrimitiveView& primitive) {
    Counts counts{.primitive_vertices = Spread::of(primitive.vertex_count()), .levels = levels_of(primitive)};
    counts.primitive_triangles = Spread::of(counts.levels[0].triangles);
    for (const sp_cluster_header& header : primitive.cluster_headers()) {
        counts.meshlet_triangles += Spread::of(header.triangle_count);
        counts.meshlet_vertices += Spread::of(header.vertex_count);
    }
    for (const sp_part& part : primitive.has_parts() ? primitive.parts() : std::vector<sp_part>()) {
        counts.part_triangles += Spread::of(part.triangle_count);
    }
    for (const sp::Stream& stream : primitive.side_streams()) {
        counts.side_elements[{stream.name, stream.domain}] = stream.count;
        counts.uncompressed_bytes += stream.buffer.size();
    }
    sp::Primitive plain = sp::Primitive::copy_of(primitive);
    plain.decode();
    const auto first = common::first_equal(common::Rows(plain), plain.vertex_count());
    counts.unique_vertices = common::count_if(first.size(), [&](size_t v) { return first[v] == v; });
    for (const sp::Stream& stream : plain.streams()) {
        counts.uncompressed_bytes += stream.is_attribute()
                                         ? counts.unique_vertices * plain.layout(stream.name).stride
                                         : stream.count * (counts.unique_vertices <= UINT16_MAX ? 2 : 4);
    }
    return counts;
}

} // namespace stats
