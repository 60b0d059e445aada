#include "records.hpp"

#include <scenepress/types/compact_writer.hpp>
#include <scenepress/types/dgf_writer.hpp>
#include <scenepress/types/packed_writer.hpp>

namespace sp::supercompress {
namespace {

using namespace glsl;

/// Visits a unit's clusters in turn.
class ClusterCursor {
public:
    explicit ClusterCursor(const Unit& unit) : unit_(unit) {}

    /// Moves to the next cluster, and makes its strip. False past the last.
    bool advance() {
        if (index_ == unit_.clusters.size()) {
            return false;
        }
        first_triangle += cluster.triangle_count;
        first_member += cluster.vertex_count;
        cluster = unit_.clusters[index_++];
        require(cluster.vertex_count <= strip::max_vertices && cluster.triangle_count <= strip::max_triangles,
                "a cluster is too large for its type");
        return true;
    }

    const uint8_t* corners(uint32_t triangle) const {
        return &unit_.local_corners[4 * (first_triangle + triangle)];
    }
    uint32_t member(uint32_t vertex) const { return unit_.members[first_member + vertex]; }
    Floats position(uint32_t vertex) const {
        return unit_.points[unit_.point_of[member(vertex)]] * power_of_two(unit_.exponent);
    }

    void make_strip(strip::Strip& strip) const {
        require(corners(0)[2] == 2, "a strip does not start with three vertices");
        const uint32_t count = cluster.triangle_count;
        const uint8_t* controls = &unit_.controls[first_triangle];
        const uint8_t* from = corners(0);
        uint32_t length = 0;
        for (uint32_t t = 0; t < count; ++t, from += 4) {
            const uint32_t skipped = controls[t] == restart ? 0 : 2;
            uint32_t indices = 0;
            std::memcpy(&indices, from, sizeof(indices));
            indices >>= 8 * skipped;
            std::memcpy(&strip.indices[length], &indices, sizeof(indices));
            length += 3 - skipped;
        }
        uint32_t reused = 7;
        for (uint32_t i = 0, fresh = 0; i < length; ++i) {
            const uint32_t is_new = strip.indices[i] == fresh ? 1 : 0;
            reused |= strip.indices[i] & (is_new - 1);
            fresh += is_new;
        }
        std::copy_n(controls, count, strip.controls.begin());
        strip.triangle_count = count;
        strip.length = length;
        strip.vertex_count = cluster.vertex_count;
        strip.reuse_width = std::bit_width(reused);
    }

    /// `header` needs what a packed::RecordWriter reads.
    void pack(std::span<const Attribute> attributes, const sp_cluster& header, BitWriter& out) {
        packed::RecordWriter writer(header, out);
        for (size_t i = 0; i < attributes.size(); ++i) {
            fields_.count = attributes[i].field_count;
            fields_.widths = std::bit_cast<uvec4>(attributes[i].widths);
            const Words* values = unit_.values[i].data();
            const uint32_t* members = &unit_.members[first_member];
            for (uint32_t v = 0, count = cluster.vertex_count; v < count; ++v) {
                const Words value = values[members[v]];
                for (uint32_t f = 0; f < 4; ++f) {
                    fields_.values[f][v] = value[f];
                }
            }
            if (i < hinted_attributes) {
                writer.add_as(fields_, cluster.form >> hint_shift(i) & 15);
            } else {
                writer.add(fields_);
            }
        }
    }

    Cluster cluster;
    uint32_t first_triangle = 0;
    uint32_t first_member = 0;

private:
    const Unit& unit_;
    size_t index_ = 0;
    packed::Fields fields_;
};

size_t room_for(std::span<const Attribute> attributes) {
    return 4 * packed::max_record_size(SP_MAX_FIELDS * attributes.size()); // for any hints
}

template <class T>
std::span<T> allocate(const Destination& destination, size_t stream, size_t count) {
    return {reinterpret_cast<T*>(destination.allocate(stream, count * sizeof(T)).data()), count};
}

void write_compact(const Unit& unit, const Target& target, Piece& piece) {
    Vector<uint32_t> record((compact::max_geometry_size + room_for(target.packed_attributes)) / 4);
    piece.words.reserve(unit.triangle_count() * (1 + target.packed_attributes.size()));
    strip::Strip strip;
    compact::Positions positions{};
    sp_cluster header{};
    for (ClusterCursor cursor(unit); cursor.advance();) {
        Floats zeros{};
        for (uint32_t v = 0; v < cursor.cluster.vertex_count; ++v) {
            const Floats position = cursor.position(v) + 0.0F; // and so not -0
            zeros += position * 0.0F;
            for (int axis = 0; axis < 3; ++axis) {
                positions[axis][v] = position[axis];
            }
        }
        require(dot(zeros, zeros) == 0, "a position is not finite");
        cursor.make_strip(strip);
        BitWriter out(record.data());
        compact::write_geometry(strip, positions, record.data(), out, header);
        if (target.has_elements) {
            out.put(piece.first_member + cursor.first_member, 32);
        } else if (!target.packed_attributes.empty()) {
            cursor.pack(target.packed_attributes, header, out);
        }
        out.put(0, (0 - out.size()) % 32);
        piece.per_cluster.push_back(static_cast<uint32_t>(piece.words.size()));
        piece.words.insert(piece.words.end(), record.data(), record.data() + out.size() / 32);
    }
}

void join_compact(std::span<const Piece> pieces, const Target& target, const Destination& destination) {
    const Piece& end = pieces.back();
    size_t record_words = 0;
    for (const Piece& piece : pieces) {
        record_words += piece.words.size();
    }
    const size_t size = compact::stream_words(end.first_cluster, record_words);
    require(size <= compact::max_stream_words, "the clusters take over 4 GiB");
    const auto stream = allocate<uint32_t>(destination, target.clusters, size);
    uint32_t word = end.first_cluster + 1;
    for (const Piece& piece : pieces) {
        std::ranges::transform(piece.per_cluster, &stream[piece.first_cluster],
                               [&](uint32_t start) { return word + start; });
        std::ranges::copy(piece.words, &stream[word]);
        word += static_cast<uint32_t>(piece.words.size());
    }
    stream[end.first_cluster] = word;
    std::ranges::fill(stream.subspan(word), 0);
    if (target.packed < target.streams.size()) {
        destination.share(target.packed, target.clusters);
    }
    uint32_t* params = target.streams[target.clusters].params.words;
    params[sp_compact_clusters] = end.first_cluster;
    params[sp_compact_vertices] = end.first_member;
    params[sp_compact_triangles] = end.first_triangle;
}

/// These two also set the header's grid, and give the culling word.
uint32_t write_float_block(const ClusterCursor& cursor, sp_cluster& header, dgf::Block& block) {
    const auto [triangle_count, vertex_count, form] = cursor.cluster;
    require(vertex_count <= sp_dgf_float_max_vertices && triangle_count <= sp_dgf_float_max_triangles,
            "a cluster is too large for a float block");
    std::array<vec3, sp_dgf_float_max_vertices> positions{};
    for (uint32_t v = 0; v < vertex_count; ++v) {
        const Floats position = cursor.position(v);
        positions[v] = {position[0], position[1], position[2]};
        header.grid[0][v] = header.grid[1][v] = header.grid[2][v] = 0;
    }
    block = dgf::float_block(std::span(positions).first(vertex_count),
                             std::span(header.triangles).first(triangle_count));
    return 0;
}

uint32_t write_dgf_block(const ClusterCursor& cursor, sp_cluster& header, dgf::Block& block) {
    const auto [triangle_count, vertex_count, form] = cursor.cluster;
    const int exponent = static_cast<int>(form & exponent_mask) - dgf::exponent_bias;
    require(exponent <= dgf::max_exponent, "a block's exponent is out of range");
    std::array<uvec3, dgf::max_vertices> offsets;
    std::array<vec3, dgf::max_vertices> places;
    ivec3 low(INT32_MAX);
    ivec3 high(INT32_MIN);
    for (uint32_t v = 0; v < vertex_count; ++v) {
        const Words steps = rounded(cursor.position(v) * power_of_two(-exponent));
        offsets[v] = {steps[0], steps[1], steps[2]};
        low = min(low, ivec3(offsets[v]));
        high = max(high, ivec3(offsets[v]));
    }
    for (uint32_t v = 0; v < vertex_count; ++v) {
        places[v] = offsets[v] -= uvec3(low);
        for (int axis = 0; axis < 3; ++axis) {
            header.grid[axis][v] = static_cast<uint16_t>(offsets[v][axis]);
        }
    }
    strip::Strip strip;
    cursor.make_strip(strip);
    const auto extent =
        dgf::write_block(strip, exponent, uvec3(low), offsets.data(), uvec3(high) - uvec3(low), block);
    require(extent.has_value(), "a cluster is too large for a DGF block");
    culling::EdgePairs edges;
    for (const auto& [a, b, c] : std::span(header.triangles).first(triangle_count)) {
        edges.add(places[a], places[b], places[c]);
    }
    return *extent | culling::cone_bits(edges);
}

void write_dgf(const Unit& unit, const Target& target, Piece& piece) {
    Vector<std::byte> record(room_for(target.packed_attributes));
    piece.words.reserve(unit.clusters.size() * std::size(dgf::Block{}.words));
    sp_cluster header{};
    for (ClusterCursor cursor(unit); cursor.advance();) {
        header.header = {cursor.cluster.vertex_count, cursor.cluster.triangle_count};
        for (uint32_t t = 0; t < cursor.cluster.triangle_count; ++t) {
            std::copy_n(cursor.corners(t), 3, header.triangles[t]);
        }
        dgf::Block block;
        piece.per_cluster.push_back((cursor.cluster.form & exponent_mask) == 0
                                        ? write_float_block(cursor, header, block)
                                        : write_dgf_block(cursor, header, block));
        block.words[4] |= (piece.first_triangle + cursor.first_triangle) % dgf::has_user_data;
        block.words[dgf::Block::user_data] = piece.first_member + cursor.first_member;
        if (!target.packed_attributes.empty()) {
            block.words[dgf::Block::user_data] = static_cast<uint32_t>(piece.packed.size());
            BitWriter out(record.data());
            cursor.pack(target.packed_attributes, header, out);
            piece.packed.insert(piece.packed.end(), record.data(), record.data() + (out.size() + 7) / 8);
        }
        piece.words.insert(piece.words.end(), std::begin(block.words), std::end(block.words));
    }
}

void join_dgf(std::span<const Piece> pieces, const Target& target, const Destination& destination) {
    constexpr size_t block_words = std::size(dgf::Block{}.words);
    const Piece& end = pieces.back();
    const auto stream =
        allocate<uint32_t>(destination, target.clusters, dgf::stream_size(end.first_cluster) / 4);
    const auto culling = stream.subspan(end.first_cluster * block_words);
    std::ranges::fill(culling.subspan(end.first_cluster), 0);
    size_t packed_size = 0;
    uint32_t float_blocks = 0;
    for (const Piece& piece : pieces) {
        uint32_t* blocks = stream.data() + piece.first_cluster * block_words;
        std::ranges::copy(piece.words, blocks);
        std::ranges::copy(piece.per_cluster, culling.begin() + piece.first_cluster);
        for (uint32_t* block = blocks; block < blocks + piece.words.size(); block += block_words) {
            block[dgf::Block::user_data] += static_cast<uint32_t>(packed_size);
            float_blocks += sp_dgf_is_float_block(block) ? 1 : 0;
        }
        packed_size += piece.packed.size();
    }
    require(packed_size <= UINT32_MAX, "the packed attributes take over 4 GiB");
    if (target.packed < target.streams.size()) {
        auto rest = destination.allocate(target.packed, (packed_size + packed::tail_bytes + 3) / 4 * 4);
        for (const Piece& piece : pieces) {
            std::ranges::copy(piece.packed, rest.begin());
            rest = rest.subspan(piece.packed.size());
        }
        std::ranges::fill(rest, std::byte{0});
    }
    uint32_t* params = target.streams[target.clusters].params.words;
    params[sp_dgf_blocks] = end.first_cluster;
    params[sp_dgf_float_blocks] = float_blocks;
    params[sp_dgf_vertices] = end.first_member;
    params[sp_dgf_triangles] = end.first_triangle;
}

} // namespace

const RecordType& record_type(std::string_view id) {
    static constexpr RecordType compact_records{write_compact, join_compact};
    static constexpr RecordType dgf_blocks{write_dgf, join_dgf};
    require(id == compact::type_id || dgf::is_type(id), "it has no model for this type of clusters");
    return id == compact::type_id ? compact_records : dgf_blocks;
}

} // namespace sp::supercompress
