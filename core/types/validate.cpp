#include "validate.hpp"

#include <scenepress/sdk/fields.hpp>

namespace sp::types {
namespace {

using std::to_string;

constexpr size_t values_per_task = 1 << 19;

const StreamView* find_side(const Geometry& geometry, std::string_view name) {
    const StreamView* stream = geometry.find(name);
    return stream && stream->is_side() ? stream : nullptr;
}

[[noreturn]] void refuse(const StreamView& stream, const std::string& predicate) {
    throw Error(std::string(stream.name) + " " + predicate);
}

void check_attribute_form(const Geometry& geometry, const StreamView& stream) {
    if (stream.count != geometry.vertex_count()) {
        refuse(stream, "has " + to_string(stream.count) + " elements for " +
                           to_string(geometry.vertex_count()) + " vertices");
    }
    const bool packed = geometry.packed() != nullptr;
    if (packed == stream.has_bytes || (packed && stream.layout.field_count == 0)) {
        refuse(stream, packed ? "is not in the packed stream, as all attributes must be" : "has no data");
    }
    const StreamView* base = stream.base;
    if (stream.attribute->base &&
        (!base || !base->is_attribute() || base->attribute->base || base->layout.field_count == 0)) {
        refuse(stream, "cannot be decoded without a self-contained " + std::string(stream.attribute->base));
    }
}

/// `counted` is the stream of parts or of clusters, if there is one.
void check_side_count(const Geometry& geometry, const StreamView& stream, const StreamView* counted) {
    const char* const unit = stream.domain == SP_PER_PART ? "part" : "cluster";
    if (!counted) {
        refuse(stream, "has an element for each " + std::string(unit) + ", but there are no " + unit + "s");
    }
    if (stream.count != counted->count) {
        refuse(stream, "has " + to_string(stream.count) + " elements for " + to_string(counted->count) + " " +
                           unit + "s");
    }
    require(geometry.mode() == SP_TRIANGLES, "only triangles can be divided into parts");
}

void check_index(uint64_t index, uint64_t vertex_count) {
    if (index >= vertex_count) {
        throw Error("index " + to_string(index) + " is past its " + to_string(vertex_count) + " vertices");
    }
}

template <class Index>
void check_range(const Geometry& geometry, std::span<const Index> indices, uint64_t vertex_count) {
    geometry.parallel_for(indices.size(), values_per_task, [&](size_t begin, size_t end) {
        Index last = 0;
        for (const Index index : indices.subspan(begin, end - begin)) {
            last = std::max(last, index);
        }
        check_index(last, vertex_count);
    });
}

void check_finite_positions(const Geometry& geometry, std::span<const uint32_t> floats) {
    constexpr uint32_t exponent_bits = 0x7f800000;
    geometry.parallel_for(floats.size(), values_per_task, [&](size_t begin, size_t end) {
        const auto range = floats.subspan(begin, end - begin);
        uint32_t largest = 0;
        for (const uint32_t bits : range) {
            largest = std::max(largest, bits & exponent_bits);
        }
        if (largest == exponent_bits) {
            const auto bad =
                std::ranges::find_if(range, [&](uint32_t bits) { return (~bits & exponent_bits) == 0; });
            throw Error("the position of vertex " + to_string((begin + (bad - range.begin())) / 3) + " is " +
                        ((*bad << 9) != 0 ? "NaN" : "infinite"));
        }
    });
}

void check_fields(const Geometry& geometry, const StreamView& stream) {
    constexpr size_t batch_size = 1024;
    geometry.parallel_for(stream.count, batch_size, [&](size_t begin, size_t end) {
        uint32_t fields[batch_size][4];
        read_fields(stream.as<std::byte>(), stream.layout, begin, end - begin, fields);
        located([&] { return stream.name; },
                [&] { check(stream.attribute->validate(&stream.params, fields, end - begin)); });
    });
}

void check_cluster_bytes(const Geometry& geometry) {
    const StreamView& stream = *geometry.clusters();
    const sp_cluster_layout& layout = geometry.cluster_layout();
    geometry.parallel_for(stream.count, 4096, [&](size_t begin, size_t end) {
        for (auto i = static_cast<uint32_t>(begin); i < end; ++i) {
            located([&] { return "cluster " + to_string(i); },
                    [&] {
                        check(stream.cluster->validate(&stream.params, stream.bytes, i));
                        const sp_cluster_header header = geometry.header(i);
                        require(header.vertex_count <= layout.max_vertices &&
                                    header.triangle_count <= layout.max_triangles,
                                "it is larger than its stream allows");
                    });
        }
    });
}

void check_record(const Geometry& geometry, std::span<const StreamView* const> attributes,
                  const sp_cluster& cluster) {
    uint32_t cursor = 0;
    uint32_t fields[SP_MAX_CLUSTER_VERTICES][4];
    for (const StreamView* stream : attributes) {
        const auto validator = stream->attribute->validate;
        geometry.read(cluster, *stream, cursor, validator ? fields : nullptr);
        if (validator) {
            check(validator(&stream->params, fields, cluster.header.vertex_count));
        }
    }
}

void check_elements(const sp_cluster& cluster, uint64_t first_vertex, const sp_cluster_layout& layout) {
    for (uint32_t v = 0; v < cluster.header.vertex_count; ++v) {
        check_index(cluster.elements[v], layout.vertices);
        require(!layout.has_positions || cluster.elements[v] == first_vertex + v,
                "its attributes do not follow those of the cluster before");
    }
}

void check_clusters(const Geometry& geometry) {
    check_cluster_bytes(geometry);
    const sp_cluster_layout& layout = geometry.cluster_layout();
    Vector<const StreamView*> attributes;
    // A record's size is known from the header alone, so most files load with no cluster decoded.
    bool needs_vertices = false;
    for (const StreamView& stream : geometry.streams()) {
        if (stream.is_attribute()) {
            attributes.push_back(&stream);
            needs_vertices |= !geometry.packed() || stream.attribute->validate;
        }
    }
    const Counts total = geometry.for_each_run([&](Counts at, Counts end) {
        sp_cluster cluster;
        for (; at.clusters < end.clusters && !attributes.empty(); at.add(cluster.header)) {
            if (needs_vertices) {
                geometry.decode(at.clusters, cluster);
            } else {
                cluster.header = geometry.header(at.clusters);
            }
            located([&] { return "cluster " + to_string(at.clusters); },
                    [&] {
                        geometry.packed() ? check_record(geometry, attributes, cluster)
                                          : check_elements(cluster, at.vertices, layout);
                    });
        }
    });
    if (total.triangles != layout.triangles || (layout.has_positions && total.vertices != layout.vertices)) {
        throw Error("the clusters do not add up to the " + to_string(layout.triangles) + " triangles and " +
                    to_string(layout.vertices) + " vertices that their stream declares");
    }
}

void check_parts(const Geometry& geometry) {
    const Vector<Counts> starts = part_starts(geometry);
    if (starts.empty()) {
        return;
    }
    const uint32_t clusters = geometry.cluster_layout().clusters;
    const auto parts = geometry.find(SP_PARTS)->as<sp_part>();
    validate_part_totals(parts, geometry.triangle_count(), clusters);
    geometry.parallel_for(clusters > 0 ? parts.size() : 0, 128, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const uint64_t held = geometry.measure(starts[i].clusters, parts[i].cluster_count).triangles;
            if (held != parts[i].triangle_count) {
                throw Error("part " + to_string(i) + " has " + to_string(parts[i].triangle_count) +
                            " triangles, but its clusters hold " + to_string(held));
            }
        }
    });
    if (const StreamView* levels = find_side(geometry, SP_HIERARCHY)) {
        validate_hierarchy(levels->as<hierarchy::Part>());
    }
}

} // namespace

void validate_indices(const Geometry& geometry, const StreamView& indices, uint64_t vertex_count) {
    switch (indices.layout.stride) {
    case 1:
        return check_range(geometry, indices.as<uint8_t>(), vertex_count);
    case 2:
        return check_range(geometry, indices.as<uint16_t>(), vertex_count);
    default:
        return check_range(geometry, indices.as<uint32_t>(), vertex_count);
    }
}

void validate_part_totals(std::span<const sp_part> parts, uint64_t triangles, uint64_t clusters) {
    Counts total;
    for (const sp_part& part : parts) {
        total = total + Counts{part.cluster_count, 0, part.triangle_count};
    }
    if (total.triangles != triangles || total.clusters != clusters) {
        throw Error("the parts add up to " + to_string(total.triangles) + " triangles and " +
                    to_string(total.clusters) + " clusters, but there are " + to_string(triangles) + " and " +
                    to_string(clusters));
    }
}

void validate_hierarchy(std::span<const hierarchy::Part> parts) {
    if (const std::string fault = hierarchy::find_fault(parts); !fault.empty()) {
        throw Error(SP_HIERARCHY ": " + fault);
    }
}

Vector<Counts> part_starts(const Geometry& geometry) {
    Vector<Counts> starts;
    if (const StreamView* parts = find_side(geometry, SP_PARTS)) {
        starts.reserve(parts->count + 1);
        starts.emplace_back();
        for (const sp_part& part : parts->as<sp_part>()) {
            starts.push_back(starts.back() + Counts{part.cluster_count, 0, part.triangle_count});
        }
    }
    return starts;
}

void validate_form(const Geometry& geometry) {
    const bool has_clusters = geometry.clusters() != nullptr;
    const bool is_triangles = geometry.mode() == SP_TRIANGLES;
    const bool own_positions = geometry.cluster_layout().has_positions != 0;
    const StreamView* indices = geometry.indices();
    const StreamView* positions = geometry.find("POSITION");
    if (geometry.mode() > SP_TRIANGLES || (has_clusters && !is_triangles)) {
        throw Error("mode " + to_string(geometry.mode()) + " is not possible here");
    }
    require(!is_triangles || has_clusters != (indices != nullptr),
            "triangles need either indices or clusters");
    if (is_triangles && indices && indices->count % 3 != 0) {
        throw Error(to_string(indices->count) + " indices do not make whole triangles");
    }
    require(!has_clusters || own_positions != (positions != nullptr),
            "positions must be either in the clusters or in POSITION");
    require(!positions || positions->layout.format.components == 3, "POSITION must have 3 components");
    require(!geometry.packed() || own_positions,
            "packed attributes need clusters that hold their own positions");
    const StreamView* parts = find_side(geometry, SP_PARTS);
    for (const StreamView& stream : geometry.streams()) {
        if (stream.is_attribute()) {
            check_attribute_form(geometry, stream);
        } else if (stream.is_side() && stream.domain != SP_BLOB) {
            check_side_count(geometry, stream, stream.domain == SP_PER_PART ? parts : geometry.clusters());
        }
    }
}

void validate(const Geometry& geometry) {
    validate_form(geometry);
    for (const StreamView& stream : geometry.streams()) {
        if (&stream == geometry.indices()) {
            validate_indices(geometry, stream, geometry.vertex_count());
        } else if (stream.cluster) {
            check_clusters(geometry);
        } else if (stream.attribute && stream.attribute->validate && stream.has_bytes) {
            check_fields(geometry, stream);
        }
    }
    check_parts(geometry);
    const StreamView* positions = geometry.find("POSITION");
    if (positions && positions->is_plain() && positions->layout.format.component_type == SP_FLOAT) {
        check_finite_positions(geometry, positions->as<uint32_t>());
    }
}

} // namespace sp::types
