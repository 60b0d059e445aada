// Lays a primitive out as the words that the shaders of `scenepress shaders` read: a description, and then
// the streams' bytes as they are. docs/shaders.md has the layout. Nothing here allocates.
#pragma once

#include "../abi_types.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

namespace sp::gpu_data {

using uint = uint32_t;
#include <scenepress/portable/description.glsl>

/// Stands for a type's id in shaders, and is never 0. It is the FNV-1a hash of Fowler, Noll and Vo, made odd.
constexpr uint32_t key_of(std::string_view id) {
    uint32_t hash = 2166136261;
    for (const char letter : id) {
        hash = (hash ^ static_cast<uint8_t>(letter)) * 16777619;
    }
    return hash | 1;
}

struct Stream {
    std::string_view name;
    std::string_view type; ///< empty for the storage of a primitive that has none
    sp_params params{};
    std::span<const std::byte> bytes; ///< empty for a packed attribute
    sp_layout layout{};               ///< of an attribute, or of indices
    const char* base = nullptr;       ///< as its attribute type has it
};

/// A validated primitive of triangles.
struct Primitive {
    /// Its clusters or indices, its storage, and then its attributes in order, without matrices.
    std::span<const Stream> streams;
    uint32_t triangles = 0;
    uint32_t clusters = 0;                         ///< 0 for indices
    const sp_cluster_type* cluster_type = nullptr; ///< null for indices
};

/// Indices count as clusters too.
inline uint32_t cluster_count(const Primitive& primitive) {
    return primitive.cluster_type
               ? primitive.clusters
               : static_cast<uint32_t>((size_t{primitive.triangles} + sp_listed_triangles - 1) /
                                       sp_listed_triangles);
}

namespace placing {

/// The first stream with the same bytes. Those that share are among the first few: morph targets come later.
inline size_t owner_of(std::span<const Stream> streams, size_t index) {
    const std::span<const std::byte> bytes = streams[index].bytes;
    for (size_t i = 0; i < std::min<size_t>(index, 16); ++i) {
        if (streams[i].bytes.data() == bytes.data() && streams[i].bytes.size() == bytes.size()) {
            return i;
        }
    }
    return index;
}

inline size_t words_for(size_t bytes) {
    return (bytes + 15) / 16 * 4;
}

inline size_t description_words(const Primitive& primitive) {
    return words_for(4 *
                     (sp_at_streams + primitive.streams.size() * sp_stream_words + cluster_count(primitive)));
}

inline uint32_t role_of(std::string_view name) {
    constexpr std::string_view names[] = {"POSITION",   "NORMAL",  "TANGENT",  "TEXCOORD_0",
                                          "TEXCOORD_1", "COLOR_0", "JOINTS_0", "WEIGHTS_0"};
    return 1U << (std::ranges::find(names, name) - names) & 255;
}

inline void describe(const Stream& stream, std::span<const Stream> attributes, uint32_t* words) {
    words[sp_at_type] = stream.type.empty() ? 0 : key_of(stream.type);
    words[sp_at_stride] = stream.layout.stride;
    for (uint32_t f = 0; f < stream.layout.field_count; ++f) {
        words[sp_at_offsets + f / 2] |= stream.layout.fields[f].offset << f % 2 * 16;
        words[sp_at_widths] |= stream.layout.fields[f].width << f * 8;
    }
    words[sp_at_meaning] = role_of(stream.name) | stream.layout.format.components << 8;
    if (stream.base) {
        const auto base = std::ranges::find(attributes, std::string_view(stream.base), &Stream::name);
        words[sp_at_base] = static_cast<uint32_t>(base - attributes.begin() + 1);
    }
    std::memcpy(words + sp_at_params, &stream.params, sizeof(stream.params));
}

} // namespace placing

/// A multiple of 4. Shaders can read the data only if this is below 2^32.
inline size_t word_count(const Primitive& primitive) {
    using namespace placing;
    size_t words = description_words(primitive);
    for (size_t i = 0; i < primitive.streams.size(); ++i) {
        words += owner_of(primitive.streams, i) == i ? words_for(primitive.streams[i].bytes.size()) : 0;
    }
    return words;
}

/// Writes `word_count` words.
inline void write(const Primitive& primitive, uint32_t* words) {
    using namespace placing;
    const std::span<const Stream> streams = primitive.streams;
    size_t next = description_words(primitive);
    std::fill_n(words, next, 0);
    words[sp_at_clusters] = cluster_count(primitive);
    words[sp_at_triangles] = primitive.triangles;
    words[sp_at_attributes] = static_cast<uint32_t>(streams.size() - 2);
    words[sp_at_first_triangles] = static_cast<uint32_t>(sp_at_streams + streams.size() * sp_stream_words);
    const auto description = [&](size_t index) { return words + sp_at_streams + index * sp_stream_words; };
    for (size_t i = 0; i < streams.size(); ++i) {
        describe(streams[i], streams.subspan(2), description(i));
        words[sp_at_roles] |= role_of(streams[i].name);
        const size_t owner = owner_of(streams, i);
        description(i)[sp_at_data] =
            owner == i ? static_cast<uint32_t>(next) : description(owner)[sp_at_data];
        if (const std::span<const std::byte> bytes = streams[i].bytes; owner == i && !bytes.empty()) {
            const size_t end = next + words_for(bytes.size());
            std::fill(words + end - 4, words + end, 0);
            std::memcpy(words + next, bytes.data(), bytes.size());
            next = end;
        }
    }
    uint32_t* first_triangles = words + words[sp_at_first_triangles];
    for (uint32_t i = 0, first = 0; i < cluster_count(primitive); ++i) {
        sp_cluster_header header{0, sp_listed_triangles, 0};
        if (primitive.cluster_type) {
            primitive.cluster_type->header(&streams[0].params,
                                           {streams[0].bytes.data(), streams[0].bytes.size()}, i, &header);
        }
        first_triangles[i] = first;
        first += header.triangle_count;
    }
}

} // namespace sp::gpu_data
