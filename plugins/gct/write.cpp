#include "gct.hpp"
#include "types.hpp"

#include <cassert>
#include <charconv>
#include <cstring>
#include <unordered_map>

namespace gct {
namespace {

using sp::dgf::Block;

constexpr uint32_t max_block_triangles = 32;
constexpr double n31_error_degrees = 0.005;

[[noreturn]] void refuse(const sp::Stream& stream, const std::string& what) {
    throw sp::Error(stream.name + ": gct's dialect cannot hold " + what);
}

/// A JSON member with the comma before it, or nothing for a bound of 0.
std::string bound_member(const std::string& key, double bound) {
    char digits[32];
    return bound > 0
               ? ",\"" + key + "\":" + std::string(digits, std::to_chars(digits, std::end(digits), bound).ptr)
               : "";
}

/// What GCT_EXTENDED_TYPE says about an accessor.
struct ExtendedType {
    std::string_view name;
    size_t component_size;
    uint32_t decoded_components;
    uint64_t count;
    double bound = 0; ///< these two are our own, for `verify`
    double tangent_bound = 0;

    std::string json() const {
        return "{\"" + std::string(extension_name) + R"(":{"type":")" + std::string(name) +
               R"(","component_size":)" + std::to_string(component_size) + R"(,"decoded_component_count":)" +
               std::to_string(decoded_components) + R"(,"block_count":)" + std::to_string(count) +
               bound_member("bound", bound) + bound_member("tangent_bound", tangent_bound) + "}}";
    }
};

const PlainType& plain_type(uint32_t component_type) {
    const PlainType* type = std::ranges::find(plain_types, component_type, &PlainType::component_type);
    assert(type != std::end(plain_types));
    return *type;
}

/// gct has one word for a normal alone, so a narrower one is rescaled to it.
sp::Buffer widen_to_n31(const sp::Stream& stream, sp::NormalWord word) {
    const sp::Array<uint32_t> wide(stream.count);
    for (size_t i = 0; i < wide.size(); ++i) {
        uint32_t narrow = 0;
        std::memcpy(&narrow, stream.buffer.data() + i * word.stride(), word.stride());
        const auto rescaled = [&](sp_field from, sp_field to) {
            const uint32_t top = sp::glsl::sp_mask(from.width);
            return ((narrow >> from.offset & top) * sp::glsl::sp_mask(to.width) + top / 2) / top << to.offset;
        };
        wide[i] = rescaled(word.u(), sp::n31.u()) | rescaled(word.v(), sp::n31.v()) |
                  rescaled(word.s(), sp::n31.s());
    }
    return wide.buffer();
}

void describe_word(const sp::PrimitiveView& primitive, const sp::Stream& stream, sp::Accessor& accessor,
                   ExtendedType& type) {
    sp::NormalWord word = sp::NormalWord::of(stream.params);
    if (word.tangent_bits == 0 && word != sp::n31) {
        accessor.elements = widen_to_n31(stream, word);
        type.bound += n31_error_degrees;
        word = sp::n31;
    }
    const WordType* known = std::ranges::find(word_types, word, &WordType::word);
    if (known == std::end(word_types)) {
        refuse(stream, std::to_string(word.normal_bits) + "-bit normals with " +
                           std::to_string(word.tangent_bits) + "-bit tangents, only N21T11 and N20T11B1");
    }
    accessor.format = {SP_UINT32, 1, 0, 1};
    type.name = known->name;
    if (const auto tangents = primitive.find("TANGENT"); tangents && word.tangent_bits) {
        type.tangent_bound = tangents->bound;
    }
}

sp::Accessor describe_attribute(const sp::PrimitiveView& primitive, const sp::Stream& stream) {
    const sp_format decoded = primitive.layout(stream.name).format;
    sp::Accessor accessor{.format = decoded};
    ExtendedType type{plain_type(decoded.component_type).name, 0, decoded.components, stream.count,
                      stream.bound};
    if (decoded.columns > 1) {
        refuse(stream, "matrices");
    }
    if (const ShortType* known = std::ranges::find(short_types, stream.type, &ShortType::type);
        known != std::end(short_types)) {
        accessor.format.component_type = known->component_type;
        type.name = known->name;
    } else if (stream.type == SP_OCTAHEDRAL) {
        describe_word(primitive, stream, accessor, type);
    } else if (!stream.is_plain()) {
        refuse(stream, "the type " + stream.type);
    }
    type.component_size = plain_type(accessor.format.component_type).size;
    accessor.extensions = type.json();
    return accessor;
}

void check_clusters(const sp::Stream& clusters) {
    using namespace sp::glsl;
    if (clusters.type != sp::dgf::type_id) {
        refuse(clusters, "the type " + clusters.type);
    }
    if (clusters.params.words[sp_dgf_max_triangles] > max_block_triangles) {
        refuse(clusters, "blocks of more than 32 triangles; set dgf's `max_triangles` to 32");
    }
    if (clusters.params.words[sp_dgf_float_blocks] > 0) {
        refuse(clusters, "the float blocks of triangles too large for the grid; lower dgf's `bits`");
    }
    if (sp_dgf_vector(clusters.params, sp_dgf_origin) != vec3(0)) {
        refuse(clusters, "blocks with an origin, which geometry far from zero needs; lower dgf's `bits`");
    }
}

/// gct's user data counts the triangles of earlier blocks.
sp::Buffer renumbered_blocks(const sp::PrimitiveView& primitive, const sp::Stream& clusters) {
    const sp::Array<Block> blocks(clusters.count);
    std::memcpy(blocks.data(), clusters.buffer.data(), blocks.size_bytes());
    const auto headers = primitive.cluster_headers();
    for (uint32_t i = 0, triangles = 0; i < blocks.size(); ++i) {
        if (sp::glsl::sp_dgf_has_user_data(&blocks[i])) {
            blocks[i].words[Block::user_data] = triangles;
        }
        triangles += headers[i].triangle_count;
    }
    return blocks.buffer();
}

/// The attributes with an index list, and without the copies of vertices that blocks share.
sp::Primitive share_vertices(const sp::PrimitiveView& primitive) {
    const uint64_t count = primitive.vertex_count();
    sp::Primitive shared = sp::Primitive::copy_of(primitive);
    shared.remove(SP_CLUSTERS);
    shared.set(
        sp::plain_stream("POSITION", {SP_FLOAT, 3, 0, 1}, count, primitive.read<float>("POSITION").buffer()));
    const std::vector<sp::Stream> streams = shared.streams();
    std::unordered_map<std::string, uint32_t> known(count);
    std::vector<uint32_t> numbers;
    std::vector<uint32_t> sources;
    std::string key;
    for (uint32_t v = 0; v < count; ++v) {
        key.clear();
        for (const sp::Stream& stream : streams) {
            const size_t size = stream.buffer.size() / count;
            key += stream.buffer.text().substr(v * size, size);
        }
        const auto [entry, is_new] = known.try_emplace(key, static_cast<uint32_t>(sources.size()));
        if (is_new) {
            sources.push_back(v);
        }
        numbers.push_back(entry->second);
    }
    shared.remap(sources);
    const auto corners = primitive.indices();
    const sp::Array<uint32_t> indices(corners.size());
    std::ranges::transform(corners, indices.begin(), [&](uint32_t v) { return numbers[v]; });
    shared.set_indices(indices.buffer());
    return shared;
}

void add_stream(const sp::PrimitiveView& primitive, const sp::Stream& stream,
                const sp::Accessors& accessors) {
    if (stream.name == SP_INDICES) {
        const PlainType& type = plain_type(sp::written_index_type(primitive));
        accessors.add(primitive, stream.name,
                      {.extensions = ExtendedType{type.name, type.size, 1, stream.count}.json()});
    } else if (stream.type != SP_DIAMOND) {
        accessors.add(primitive, stream.name, describe_attribute(primitive, stream));
    } else if (stream.buffer.text() != primitive.find("NORMAL")->buffer.text()) {
        refuse(stream, "tangents outside the normals' words");
    }
}

void add_clustered(const sp::PrimitiveView& primitive, const sp::Stream& clusters,
                   const sp::Accessors& accessors) {
    check_clusters(clusters);
    const sp::Primitive shared = share_vertices(primitive);
    accessors.add(
        shared, "POSITION",
        {.format = {SP_INT8, 1, 0, 1},
         .elements = renumbered_blocks(primitive, clusters),
         .is_opaque = true,
         .extensions = ExtendedType{"DGF", sizeof(Block), 3, clusters.count, clusters.bound}.json()});
    for (const sp::Stream& stream : shared.streams()) {
        if (stream.name != "POSITION") {
            add_stream(shared, stream, accessors);
        }
    }
}

} // namespace

void describe(const sp::PrimitiveView& primitive, const sp::Accessors& accessors) {
    if (const auto packed = primitive.find(SP_PACKED)) {
        refuse(*packed, "the type " + packed->type + "; use `dgf`, and leave out `attribute-pack`");
    }
    if (const auto side = primitive.side_streams(); !side.empty()) {
        refuse(side.front(), "side streams");
    }
    if (const auto clusters = primitive.find(SP_CLUSTERS)) {
        add_clustered(primitive, *clusters, accessors);
        return;
    }
    for (const sp::Stream& stream : primitive.streams()) {
        add_stream(primitive, stream, accessors);
    }
}

} // namespace gct
