#include "encode.hpp"

#include <scenepress/types/compact_writer.hpp>

#include <stdexcept>

namespace sp::compact {

namespace {

using namespace glsl;

/// A late island would have too few vertices to pay for its planes and for the wider offsets.
constexpr uint32_t jump_vertices = 52;

/// What a task makes of a piece.
struct Records {
    std::vector<uint32_t> words;
    std::vector<uint32_t> starts; ///< of each record, in `words`
    std::vector<uint32_t> sources;
    std::vector<uint64_t> attribute_bits;
    Totals totals;
};

class ChunkEncoder {
public:
    ChunkEncoder(const Chunk& chunk, std::span<const packed::Attribute> attributes, bool numbers_elements,
                 Records& made)
        : chunk_(chunk), attributes_(attributes), numbers_elements_(numbers_elements), made_(made),
          record_((max_geometry_size + packed::room_for(attributes)) / sizeof(uint32_t)) {
        made.attribute_bits.resize(attributes.size());
        if (made.words.empty()) {
            made.words.reserve(chunk.triangle_count() * (1 + attributes.size() / 2));
        }
    }

    void append(const Filled& filled) {
        const size_t count = filled.vertices.size();
        std::array<uint32_t, strip::max_vertices> sources;
        for (size_t v = 0; v < count; ++v) {
            sources[v] = chunk_.sources[filled.vertices[v]];
            for (int axis = 0; axis < 3; ++axis) {
                positions_[axis][v] = chunk_.positions[filled.vertices[v]][axis];
            }
        }
        BitWriter out(record_.data());
        write_geometry(filled.strip, positions_, record_.data(), out, cluster_);
        if (numbers_elements_) {
            out.put(0, 32);
            made_.sources.insert(made_.sources.end(), sources.data(), sources.data() + count);
        } else if (!attributes_.empty()) {
            packed::write_record(attributes_, cluster_, {sources.data(), count}, out, made_.attribute_bits);
        }
        out.put(0, (0 - out.size()) % 32);
        made_.starts.push_back(static_cast<uint32_t>(made_.words.size()));
        made_.words.insert(made_.words.end(), record_.data(), record_.data() + out.size() / 32);
        made_.totals.add_cluster(filled.strip.vertex_count, filled.strip.triangle_count);
    }

private:
    const Chunk& chunk_;
    std::span<const packed::Attribute> attributes_;
    bool numbers_elements_;
    Records& made_;
    std::vector<uint32_t> record_;
    Positions positions_{};
    sp_cluster cluster_{};
};

/// Where a piece's records go.
struct Place {
    Totals before;
    size_t word = 0; ///< among the records
};

void move_records(Records records, const Place& place, size_t cluster_count, Encoded& encoded) {
    const size_t first_word = cluster_count + 1 + place.word;
    std::ranges::copy(records.words, &encoded.stream[first_word]);
    std::ranges::transform(records.starts, &encoded.stream[place.before.clusters],
                           [&](uint32_t start) { return static_cast<uint32_t>(first_word + start); });
    if (records.sources.empty()) {
        return;
    }
    std::ranges::copy(records.sources, &encoded.sources[place.before.vertices]);
    auto element = static_cast<uint32_t>(place.before.vertices);
    for (size_t i = 0; i < records.starts.size(); ++i) {
        const SpCluster cluster =
            sp_compact_cluster(encoded.stream.data(), {}, static_cast<uint32_t>(place.before.clusters + i));
        std::memcpy(std::as_writable_bytes(std::span(encoded.stream)).data() + cluster.locator, &element,
                    sizeof(element));
        element += cluster.vertex_count;
    }
}

sp_params params_of(const Totals& all, const Box& box) {
    sp_params params{};
    params.words[sp_compact_clusters] = static_cast<uint32_t>(all.clusters);
    params.words[sp_compact_vertices] = static_cast<uint32_t>(all.vertices);
    params.words[sp_compact_triangles] = static_cast<uint32_t>(all.triangles);
    params.words[sp_compact_max_vertices] = all.max_vertices;
    params.words[sp_compact_max_triangles] = all.max_triangles;
    std::memcpy(params.words + sp_compact_min, &box.low, sizeof(box.low));
    std::memcpy(params.words + sp_compact_max, &box.high, sizeof(box.high));
    return params;
}

} // namespace

Encoded encode(const Mesh& mesh, std::span<const packed::Attribute> attributes, const Box& box,
               const Runs& runs, const Rounding& rounding, const Options& options,
               const common::Workshop& workshop) {
    assert(attributes.empty() || !options.numbers_elements);
    const PackOptions packing{{.triangles = options.max_triangles, .jump_vertices = jump_vertices},
                              options.effort};
    const Pieces pieces(mesh, runs);
    std::vector<Records> made(pieces.size());
    const Rounded rounded = pieces.load_each(box, rounding, workshop, [&](size_t piece, const Chunk& chunk) {
        ChunkEncoder encoder(chunk, attributes, options.numbers_elements, made[piece]);
        [[maybe_unused]] const std::vector<uint16_t> left_out =
            pack(chunk, rounding.exponent, packing, [&](const Filled& filled) { encoder.append(filled); });
        assert(left_out.empty());
    });

    Encoded encoded{.parts = std::vector<sp_part>(pieces.part_count()),
                    .attribute_bytes = std::vector<uint64_t>(attributes.size()),
                    .losses = rounded.losses};
    std::vector<Place> places(made.size());
    Place end;
    for (size_t i = 0; i < made.size(); ++i) {
        places[i] = end;
        end.before.add(made[i].totals);
        end.word += made[i].words.size();
        encoded.parts[pieces.part_of(i)].triangle_count += static_cast<uint32_t>(made[i].totals.triangles);
        encoded.parts[pieces.part_of(i)].cluster_count += static_cast<uint32_t>(made[i].totals.clusters);
        std::ranges::transform(encoded.attribute_bytes, made[i].attribute_bits,
                               encoded.attribute_bytes.begin(),
                               [](uint64_t bytes, uint64_t bits) { return bytes + bits / 8; });
    }
    const Totals& all = end.before;
    const size_t words = stream_words(all.clusters, end.word);
    if (words > max_stream_words || std::max(all.vertices, all.triangles) > UINT32_MAX) {
        throw std::length_error(
            "its clusters take over 4 GiB, or have over 4294967295 vertices; split the primitive");
    }
    encoded.params = params_of(all, rounded.box);
    encoded.stream = workshop.allocate<uint32_t>(words);
    encoded.stream[all.clusters] = static_cast<uint32_t>(words - tail_words);
    std::ranges::fill(encoded.stream.last(tail_words), 0);
    encoded.sources = workshop.allocate<uint32_t>(options.numbers_elements ? all.vertices : 0);
    workshop.for_ranges(made.size(), 4, [&](size_t begin, size_t stop) {
        for (size_t i = begin; i < stop; ++i) {
            move_records(std::move(made[i]), places[i], all.clusters, encoded);
        }
    });
    return encoded;
}

} // namespace sp::compact
