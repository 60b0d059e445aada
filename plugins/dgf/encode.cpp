#include "encode.hpp"

#include "block.hpp"

#include <stdexcept>

namespace sp::dgf {

namespace {

using namespace glsl;

/// What a task makes of a piece.
struct Blocks {
    size_t part = 0;
    BlockList dgf;
    BlockList floats;
};

void encode_chunk(const Chunk& chunk, int exponent, const PackOptions& options, Blocks& made) {
    if (made.dgf.blocks.empty()) {
        made.dgf.blocks.reserve(chunk.triangle_count() / 16);
        made.dgf.sources.reserve(chunk.sources.size() + chunk.triangle_count() / 2);
    }
    std::vector<uint16_t> too_wide = pack(chunk, exponent, options, [&](const Filled& filled) {
        append_block(made.dgf, chunk, exponent, filled);
    });
    append_float_blocks(made.floats, chunk, too_wide, options.limits.triangles);
}

void add_block(Totals& totals, const Block& block) {
    totals.add_cluster((block.words[0] >> 10 & 63) + 1, (block.words[0] >> 16 & 63) + 1);
}

/// The totals before each list, and after the last.
std::vector<Totals> running_totals(std::span<BlockList* const> lists, const common::Workshop& workshop) {
    std::vector<Totals> totals(lists.size() + 1);
    workshop.for_ranges(lists.size(), 8, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            for (const Block& block : lists[i]->blocks) {
                add_block(totals[i + 1], block);
            }
        }
    });
    for (size_t i = 1; i < totals.size(); ++i) {
        totals[i].add(totals[i - 1]);
    }
    return totals;
}

/// Moves a list to its place in the stream, and numbers its blocks' triangles and vertices.
void move_list(BlockList list, Totals at, size_t block_count, std::span<uint32_t> stream,
               std::span<uint32_t> sources) {
    constexpr size_t block_words = std::size(Block{}.words);
    std::ranges::copy(list.sources, sources.begin() + at.vertices);
    std::ranges::copy(list.culling, stream.begin() + block_count * block_words + at.clusters);
    for (Block& block : list.blocks) {
        block.words[4] |= static_cast<uint32_t>(at.triangles);
        block.words[Block::user_data] = static_cast<uint32_t>(at.vertices);
        std::ranges::copy(block.words, stream.begin() + at.clusters * block_words);
        add_block(at, block);
    }
}

/// Each part's DGF blocks, and then its float blocks.
std::vector<BlockList*> stream_order(std::span<Blocks> pieces) {
    std::vector<BlockList*> lists;
    for (auto begin = pieces.begin(); begin != pieces.end();) {
        const auto end =
            std::find_if(begin, pieces.end(), [&](const Blocks& piece) { return piece.part != begin->part; });
        std::transform(begin, end, std::back_inserter(lists), [](Blocks& piece) { return &piece.dgf; });
        std::transform(begin, end, std::back_inserter(lists), [](Blocks& piece) { return &piece.floats; });
        begin = end;
    }
    return lists;
}

Encoded join(std::span<Blocks> pieces, size_t part_count, const glm::vec3& origin, const Rounded& rounded,
             const common::Workshop& workshop) {
    Encoded encoded{.type = type_id, .losses = rounded.losses};
    const Box& box = rounded.box;
    const std::vector<BlockList*> lists = stream_order(pieces);
    const std::vector<Totals> totals = running_totals(lists, workshop);
    const Totals& all = totals.back();
    size_t float_blocks = 0;
    encoded.parts.resize(part_count);
    for (size_t i = 0; i < lists.size(); ++i) {
        const auto triangles = static_cast<uint32_t>(totals[i + 1].triangles - totals[i].triangles);
        const auto blocks = static_cast<uint32_t>(lists[i]->blocks.size());
        sp_part& part = encoded.parts[pieces[i / 2].part]; // each piece has two lists
        part = {part.triangle_count + triangles, part.cluster_count + blocks};
        if (blocks > 0 && sp_dgf_is_float_block(lists[i]->blocks.data())) {
            float_blocks += blocks;
            encoded.float_triangles += triangles;
        } else if (blocks > 0 && float_blocks > 0) {
            encoded.type = mixed_type_id;
        }
    }

    encoded.stream = workshop.allocate<uint32_t>(stream_size(all.clusters) / sizeof(uint32_t));
    std::ranges::fill(encoded.stream.last(4), 0);
    encoded.sources = workshop.allocate<uint32_t>(all.vertices);
    workshop.for_ranges(lists.size(), 4, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            move_list(std::move(*lists[i]), totals[i], all.clusters, encoded.stream, encoded.sources);
        }
    });

    uint32_t* params = encoded.params.words;
    params[sp_dgf_blocks] = static_cast<uint32_t>(all.clusters);
    params[sp_dgf_float_blocks] = static_cast<uint32_t>(float_blocks);
    params[sp_dgf_vertices] = static_cast<uint32_t>(all.vertices);
    params[sp_dgf_triangles] = static_cast<uint32_t>(all.triangles);
    params[sp_dgf_max_vertices] = all.max_vertices;
    params[sp_dgf_max_triangles] = all.max_triangles;
    std::memcpy(params + sp_dgf_origin, &origin, sizeof(origin));
    std::memcpy(params + sp_dgf_min, &box.low, sizeof(box.low));
    std::memcpy(params + sp_dgf_max, &box.high, sizeof(box.high));
    return encoded;
}

} // namespace

Encoded encode(const Mesh& mesh, const Box& box, const Runs& runs, const Rounding& rounding,
               const Options& options, const common::Workshop& workshop) {
    constexpr size_t max_primitive_ids = size_t{1} << 29;
    if (mesh.triangles.size() > max_primitive_ids) {
        throw std::length_error("DGF numbers at most " + std::to_string(max_primitive_ids) +
                                " triangles in one primitive, and this has " +
                                std::to_string(mesh.triangles.size()));
    }
    // On a finer grid a block may span too little to be worth having, and a float block holds more.
    const PackOptions packing{
        .limits = {options.max_triangles, body_bits, max_front_bits, max_reuse_bits, 16, true},
        .effort = options.effort,
        .fewest_finer = options.avoids_floats ? 1 : std::min(5U, options.max_triangles)};
    const Pieces pieces(mesh, runs);
    std::vector<Blocks> made(pieces.size());
    const Rounded rounded = pieces.load_each(box, rounding, workshop, [&](size_t piece, const Chunk& chunk) {
        made[piece].part = pieces.part_of(piece);
        encode_chunk(chunk, rounding.exponent, packing, made[piece]);
    });
    return join(made, pieces.part_count(), rounding.origin, rounded, workshop);
}

} // namespace sp::dgf
