#include "scenepress/scene/side_streams.hpp"

#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/error.hpp"
#include "scenepress/scene/levels.hpp"

#include <cassert>

namespace scenepress {

using std::to_string;

void check_side_stream(const TypeRegistry& types, const Stream& stream) {
    const std::string& name = stream.name;
    if (name.empty() || name[0] < 'a' || name[0] > 'z' || name.find('/') != std::string::npos ||
        !Stream{name}.is_attribute()) {
        throw Error("a side stream's name must start with a lower-case letter, have no slash, and not be "
                    "`indices`, `clusters` or `packed`");
    }
    if (!stream.buffer) {
        throw Error("a side stream must have bytes of its own");
    }
    if (const char* base = types.attribute(stream.type).base) {
        throw Error("a side stream cannot have a type that needs " + std::string(base));
    }
    constexpr sp_params two_words{{SP_UINT32, 2, 0, 1}};
    if (name == SP_PARTS && !(stream.domain == SP_PER_PART && stream.is_plain() &&
                              std::ranges::equal(stream.params.words, two_words.words))) {
        throw Error("must have two plain 32-bit integers for each part");
    }
    if (name == SP_HIERARCHY && !(stream.domain == SP_PER_PART && stream.type == SP_HIERARCHY_TYPE)) {
        throw Error("must have an element of " SP_HIERARCHY_TYPE " for each part");
    }
}

void check_side_counts(const Primitive& primitive) {
    for (const Stream& stream : primitive.side_streams()) {
        if (stream.domain == SP_BLOB) {
            continue;
        }
        const bool is_per_part = stream.domain == SP_PER_PART;
        const char* const units = is_per_part ? SP_PARTS : SP_CLUSTERS;
        const Stream* counted = primitive.find(units);
        if (!counted || counted->is_attribute()) {
            throw Error(stream.name + " has an element for each " + (is_per_part ? "part" : "cluster") +
                        ", but there are no " + units);
        }
        if (stream.count != counted->count) {
            throw Error(stream.name + " has " + to_string(stream.count) + " elements for " +
                        to_string(counted->count) + " " + units);
        }
        if (primitive.mode() != SP_TRIANGLES) {
            throw Error("only triangles can be divided into parts");
        }
    }
}

void check_hierarchy(std::span<const sp::hierarchy::Part> parts) {
    if (const std::string fault = sp::hierarchy::find_fault(parts); !fault.empty()) {
        throw Error(SP_HIERARCHY ": " + fault);
    }
}

void check_part_totals(std::span<const sp_part> parts, uint64_t triangles, uint64_t clusters) {
    uint64_t triangle_count = 0;
    uint64_t cluster_count = 0;
    for (const sp_part& part : parts) {
        triangle_count += part.triangle_count;
        cluster_count += part.cluster_count;
    }
    if (triangle_count != triangles || cluster_count != clusters) {
        throw Error("the parts add up to " + to_string(triangle_count) + " triangles and " +
                    to_string(cluster_count) + " clusters, but there are " + to_string(triangles) + " and " +
                    to_string(clusters));
    }
}

void check_parts(const Primitive& primitive) {
    const Stream* parts = primitive.find(SP_PARTS);
    if (!parts || !parts->is_side()) {
        return;
    }
    const Buffer headers = read_cluster_headers(primitive);
    const auto clusters = headers.as<sp_cluster_header>();
    check_part_totals(primitive.parts(), primitive.triangle_count(), clusters.size());
    for (size_t i = 0, first = 0; !clusters.empty() && i < parts->count; ++i) {
        const sp_part& part = primitive.parts()[i];
        uint64_t held = 0;
        for (const sp_cluster_header& cluster : clusters.subspan(first, part.cluster_count)) {
            held += cluster.triangle_count;
        }
        if (held != part.triangle_count) {
            throw Error("part " + to_string(i) + " has " + to_string(part.triangle_count) +
                        " triangles, but its clusters hold " + to_string(held));
        }
        first += part.cluster_count;
    }
    check_hierarchy(hierarchy_of(primitive));
}

void copy_parts_without_clusters(const Primitive& clustered, Primitive& plain) {
    assert(plain.triangle_count() == clustered.triangle_count());
    for (Stream stream : clustered.side_streams()) {
        if (stream.name == SP_PARTS) {
            const Array<sp_part> parts(stream.count);
            std::ranges::transform(clustered.parts(), parts.begin(),
                                   [](const sp_part& part) { return sp_part{part.triangle_count, 0}; });
            stream.buffer = parts.buffer();
        }
        if (stream.domain == SP_PER_PART) {
            plain.set(std::move(stream));
        }
    }
}

} // namespace scenepress
