#include "scenepress/gltf/part_slices.hpp"

#include "scenepress/scene/error.hpp"

#include <scenepress/types/compact_reader.hpp>
#include <scenepress/types/dgf.hpp>
#include <scenepress/types/packed.hpp>

namespace scenepress::gltf {
namespace {

using namespace sp::glsl;

/// Bytes from `start` up to `end`, and then the zeros that end a packed stream.
Buffer copy_records(const Buffer& all, size_t start, size_t end) {
    if (start > end || end > all.size()) {
        throw Error("its packed attributes are out of order, or past the end of their stream");
    }
    const Array<std::byte> records(end - start + sp::packed::tail_bytes);
    std::ranges::fill(std::ranges::copy(all.bytes().subspan(start, end - start), records.begin()).out,
                      records.end(), std::byte{});
    return records.buffer();
}

/// A block's user data is the offset of its packed record, and records are in the order of their blocks.
void slice_dgf(Stream& clusters, Stream* packed, uint32_t first, uint32_t count) {
    using sp::dgf::Block;
    uint32_t* params = clusters.params.words;
    const std::span<const Block> all = clusters.buffer.as<Block>().first(params[sp_dgf_blocks]);
    const Array<uint32_t> words(sp::dgf::stream_size(count) / sizeof(uint32_t));
    std::ranges::fill(words, 0);
    const std::span blocks(reinterpret_cast<Block*>(words.data()), count);
    std::ranges::copy(all.subspan(first, count), blocks.begin());
    std::ranges::copy(
        clusters.buffer.as<uint32_t>().subspan(all.size_bytes() / sizeof(uint32_t) + first, count),
        words.begin() + static_cast<ptrdiff_t>(blocks.size_bytes() / sizeof(uint32_t)));

    const uint32_t start = blocks[0].words[Block::user_data] & ~3U;
    params[sp_dgf_blocks] = count;
    params[sp_dgf_float_blocks] = params[sp_dgf_vertices] = params[sp_dgf_triangles] = 0;
    for (Block& block : blocks) {
        params[sp_dgf_float_blocks] += sp_dgf_is_float_block(block.words) ? 1 : 0;
        const SpCluster cluster = sp_dgf_cluster(block.words, clusters.params, 0);
        params[sp_dgf_vertices] += cluster.vertex_count;
        params[sp_dgf_triangles] += cluster.triangle_count;
        block.words[Block::user_data] -= packed ? start : 0;
    }
    if (packed) {
        const bool is_last = first + count == all.size();
        packed->buffer =
            copy_records(packed->buffer, start,
                         is_last ? packed->buffer.size() : all[first + count].words[Block::user_data]);
    }
    clusters.buffer = words.buffer();
}

/// Its packed attributes lie in its own records.
void slice_compact(Stream& clusters, Stream* packed, uint32_t first, uint32_t count) {
    try {
        const sp::compact::Slice slice =
            sp::compact::slice(clusters.params, clusters.buffer.bytes(), first, count);
        clusters.params = slice.params;
        clusters.buffer = Buffer::copy_of(slice.words);
    } catch (const sp::Error& error) {
        throw Error(error.what());
    }
    if (packed) {
        packed->buffer = clusters.buffer;
    }
}

bool is_sliceable(const Primitive& whole) {
    const Stream* clusters = whole.find(SP_CLUSTERS);
    const Stream* packed = whole.find(SP_PACKED);
    if (!clusters || !(sp::dgf::is_type(clusters->type) || clusters->type == sp::compact::type_id)) {
        return false;
    }
    if (!packed) {
        return std::ranges::none_of(whole.streams(), &Stream::is_attribute);
    }
    return (packed->type == sp::packed::type_id || packed->type == sp::packed::first_type_id) &&
           (sp::dgf::is_type(clusters->type) || packed->buffer.identity() == clusters->buffer.identity());
}

} // namespace

void check_sliceable(const Primitive& whole) {
    if (!is_sliceable(whole)) {
        throw Error(
            "its parts cannot be streamed, since they are not runs of bytes; encode it with `compact`, or "
            "with `dgf` and `attribute-pack`, or draw it without a pool");
    }
}

Primitive slice_clusters(const Primitive& whole, uint32_t first, uint32_t count) {
    Stream clusters = whole.get(SP_CLUSTERS);
    const Stream* all_packed = whole.find(SP_PACKED);
    Stream packed = all_packed ? *all_packed : Stream{};
    (sp::dgf::is_type(clusters.type) ? slice_dgf : slice_compact)(clusters, all_packed ? &packed : nullptr,
                                                                  first, count);
    clusters.count = packed.count = count;

    Primitive slice(whole.types());
    slice.set(std::move(clusters));
    const uint32_t vertices = slice.cluster_layout()->vertices;
    for (Stream stream : whole.streams()) {
        if (stream.is_attribute()) {
            stream.count = vertices;
            slice.set(std::move(stream));
        }
    }
    if (all_packed) {
        slice.set(std::move(packed));
    }
    return slice;
}

} // namespace scenepress::gltf
