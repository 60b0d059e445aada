// The functions of scenepress/decode.h.
#include "supercompress/decode.hpp"
#include "formats.hpp"
#include "gpu_words.hpp"
#include "opened.hpp"
#include "unpack.hpp"
#include "validate.hpp"

#include <numeric>

struct sp_geometry {
    sp_allocator allocator; ///< a copy of the caller's, which `memory` and `opened` point to
    sp::Allocator<sp_geometry> memory;
    std::optional<sp::types::Opened> opened;
};

namespace sp::types {
namespace {

sp_geometry* open_geometry(const sp_encoded& encoded, uint64_t part, const sp_allocator* allocator) {
    sp_geometry* geometry = nullptr;
    const sp_status status = guard([&] {
        const AllocatorScope callers(allocator);
        geometry =
            new (Allocator<sp_geometry>().allocate(1)) sp_geometry{allocator ? *allocator : sp_allocator{}};
        geometry->memory.source = allocator ? &geometry->allocator : nullptr;
        const AllocatorScope lasting(geometry->memory.source);
        geometry->opened.emplace(encoded, part);
    });
    if (status != SP_OK) {
        sp_geometry_close(std::exchange(geometry, nullptr));
    }
    return geometry;
}

const sp_encoded_stream* find_per_part(const sp_encoded& encoded, std::string_view name) {
    const std::span streams(encoded.streams, encoded.stream_count);
    const auto found = std::ranges::find_if(streams, [&](const sp_encoded_stream& stream) {
        return stream.name && stream.domain && stream.name == name &&
               stream.domain == std::string_view("part");
    });
    return found == streams.end() ? nullptr : &*found;
}

size_t cut_encoded(const sp_encoded& encoded, float max_error, uint32_t* chosen) {
    require(max_error >= 0, "the error must be 0 or more");
    if (const sp_encoded_stream* parts = find_per_part(encoded, SP_PARTS)) {
        checked_view(*parts, true);
    }
    const uint64_t part_count = sp_encoded_part_count(&encoded);
    const sp_encoded_stream* given = find_per_part(encoded, SP_HIERARCHY);
    if (!given) {
        std::iota(chosen, chosen + part_count, 0);
        return part_count;
    }
    const StreamView stream = checked_view(*given, true);
    require(stream.count == part_count, "the hierarchy does not have an element for each part");
    const auto parts = stream.as<hierarchy::Part>();
    validate_hierarchy(parts);
    size_t count = 0;
    for (uint32_t i = 0; i < parts.size(); ++i) { // as hierarchy::cut_at does, which allocates
        if (parts[i].error <= max_error && (parts[i].is_root() || parts[parts[i].parent].error > max_error)) {
            chosen[count++] = i;
        }
    }
    return count;
}

/// What a unit is made of.
struct Selection {
    enum Kind { whole, clusters, corners };

    Kind kind = whole;
    sp_extent extent{};
    uint64_t first_corner = 0;
};

Selection select_clusters(const Geometry& geometry, uint64_t first, uint64_t count) {
    const Counts counts = geometry.measure(first, count);
    return {
        Selection::clusters,
        {counts.vertices, 3 * counts.triangles, static_cast<uint32_t>(first), static_cast<uint32_t>(count)}};
}

Selection select_unit(const Opened& opened, sp_unit unit, uint32_t number) {
    const Geometry& geometry = opened.geometry();
    const auto starts = opened.part_starts();
    const uint32_t clusters = geometry.cluster_layout().clusters;
    const bool is_part = unit == SP_UNIT_PART && !starts.empty();
    const uint64_t count = unit == SP_UNIT_CLUSTER ? clusters : is_part ? starts.size() - 1 : 1;
    if (number >= count) {
        const char* name = unit == SP_UNIT_CLUSTER ? "cluster "
                           : unit == SP_UNIT_PART  ? "part "
                                                   : "primitive ";
        throw Error("there is no " + (name + std::to_string(number)) + ", of " + std::to_string(count));
    }
    if (unit == SP_UNIT_CLUSTER) {
        return select_clusters(geometry, number, 1);
    }
    if (!is_part) {
        return {Selection::whole, {geometry.vertex_count(), geometry.index_count(), 0, clusters}};
    }
    const Counts& start = starts[number];
    const Counts& end = starts[number + 1];
    if (geometry.clusters()) {
        return select_clusters(geometry, start.clusters, end.clusters - start.clusters);
    }
    const uint64_t corners = 3 * (end.triangles - start.triangles);
    return {Selection::corners, {corners, corners}, 3 * start.triangles};
}

VertexTarget checked_target(const Geometry& geometry, const sp_vertex_output& output) {
    require(output.name, "an output has no name");
    const std::string_view name = output.name;
    const size_t size = size_t{component_size(output.component_type)} * output.components;
    const VertexTarget target{name == "POSITION" ? geometry.positions() : geometry.find(name),
                              {output.component_type, output.components, output.normalized, 1},
                              static_cast<std::byte*>(output.data),
                              output.stride > 0 ? output.stride : size};
    located([&] { return name; },
            [&] {
                require(target.stream && StreamView{name}.is_attribute() && !target.stream->is_side(),
                        "there is no such attribute");
                require(target.stream->cluster || target.stream->layout.field_count > 0 || target.is_copy(),
                        "a matrix decodes only to its own format");
                require(size > 0 && (output.components <= 4 || target.is_copy()),
                        "its output needs a component type and 1 to 4 components");
                require(target.stride >= size, "its output's stride is less than its size");
            });
    return target;
}

void check_index_output(const sp_output& output, uint64_t vertex_count) {
    const uint32_t size = output.index_size;
    require(size == 1 || size == 2 || size == 4, "indices must have 1, 2 or 4 bytes");
    if (output.base_vertex + vertex_count > uint64_t{1} << 8 * size) {
        throw Error("indices of " + std::to_string(8 * size) + " bits cannot number " +
                    std::to_string(output.base_vertex + vertex_count) + " vertices");
    }
}

void decode_selection(const Geometry& geometry, const Selection& selection, const sp_output& output) {
    const sp_extent& extent = selection.extent;
    if (output.indices) {
        check_index_output(output, extent.vertex_count);
    }
    Targets targets{{}, output.indices, output.index_size, output.base_vertex};
    std::array<VertexTarget, 16> attributes; // more take further passes, and no memory
    std::span rest(output.attributes, output.attribute_count);
    do {
        const size_t count = std::min(rest.size(), attributes.size());
        for (size_t i = 0; i < count; ++i) {
            attributes[i] = checked_target(geometry, rest[i]);
            require(rest[i].data || extent.vertex_count == 0, "an output has no memory");
        }
        targets.attributes = std::span(attributes).first(count);
        if (selection.kind == Selection::whole) {
            unpack(geometry, targets);
        } else if (selection.kind == Selection::clusters) {
            unpack_clusters(geometry, extent.first_cluster,
                            {extent.cluster_count, extent.vertex_count, extent.index_count / 3}, targets);
        } else {
            unpack_corners(geometry, selection.first_corner, extent.index_count, targets);
        }
        targets.indices = nullptr;
        rest = rest.subspan(count);
    } while (!rest.empty());
}

} // namespace
} // namespace sp::types

const char* sp_decode_error(void) {
    return sp::types::last_failure();
}

sp_status sp_decode_bytes(const char* codec, sp_bytes coded, void* decoded, size_t size,
                          const sp_allocator* allocator) {
    return sp::types::guard([&] {
        sp::types::require_supercompress(codec);
        const sp::AllocatorScope scope(allocator);
        sp::supercompress::decode_bytes({static_cast<const std::byte*>(coded.data), coded.size},
                                        {static_cast<std::byte*>(decoded), size}, sp::supercompress::in_turn);
    });
}

uint64_t sp_encoded_part_count(const sp_encoded* encoded) {
    const sp_encoded_stream* parts = sp::types::find_per_part(*encoded, SP_PARTS);
    return parts ? std::min<uint64_t>(parts->count, parts->bytes.size / sizeof(sp_part)) : 1;
}

sp_status sp_encoded_cut(const sp_encoded* encoded, float max_error, uint32_t* parts, size_t* count) {
    return sp::types::guard([&] { *count = sp::types::cut_encoded(*encoded, max_error, parts); });
}

sp_geometry* sp_geometry_open(const sp_encoded* encoded, const sp_allocator* allocator) {
    return sp::types::open_geometry(*encoded, SP_ALL_PARTS, allocator);
}

sp_geometry* sp_geometry_open_part(const sp_encoded* encoded, uint32_t part, const sp_allocator* allocator) {
    return sp::types::open_geometry(*encoded, part, allocator);
}

void sp_geometry_close(sp_geometry* geometry) {
    if (geometry) {
        const sp_allocator allocator = geometry->allocator;
        sp::Allocator<sp_geometry> memory = geometry->memory;
        memory.source = memory.source ? &allocator : nullptr;
        geometry->~sp_geometry();
        memory.deallocate(geometry, 1);
    }
}

const sp_geometry_info* sp_geometry_describe(const sp_geometry* geometry) {
    return &geometry->opened->info();
}

const sp_geometry_stream* sp_geometry_find(const sp_geometry* geometry, const char* name) {
    const sp::types::Geometry& view = geometry->opened->geometry();
    const sp::types::StreamView* stream = view.find(name);
    return stream ? &geometry->opened->info().streams[stream - view.streams().data()] : nullptr;
}

size_t sp_geometry_gpu_data(const sp_geometry* geometry, uint32_t* words) {
    size_t count = 0;
    sp::types::guard([&] {
        const sp::AllocatorScope scope(geometry->memory.source);
        count = sp::types::write_gpu_words(geometry->opened->geometry(), words);
    });
    return count;
}

sp_status sp_geometry_measure(const sp_geometry* geometry, sp_unit unit, uint32_t number, sp_extent* extent) {
    return sp::types::guard(
        [&] { *extent = sp::types::select_unit(*geometry->opened, unit, number).extent; });
}

sp_status sp_geometry_decode(const sp_geometry* geometry, sp_unit unit, uint32_t number,
                             const sp_output* output) {
    using namespace sp::types;
    return guard([&] {
        decode_selection(geometry->opened->geometry(), select_unit(*geometry->opened, unit, number), *output);
    });
}
