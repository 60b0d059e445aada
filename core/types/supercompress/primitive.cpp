#include "records.hpp"

#include <scenepress/supercompress/model.hpp>

#include <string_view>

namespace sp::supercompress {
namespace {

size_t find_stream(std::span<const sp_rebuilt_stream> streams, std::string_view name) {
    return std::ranges::find(streams, name, &sp_rebuilt_stream::name) - streams.begin();
}

/// Attributes' names start with a capital or an underscore, and morph targets' have a slash.
bool is_attribute(const sp_rebuilt_stream& stream) {
    const std::string_view name = stream.name;
    return name.empty() || name[0] < 'a' || name[0] > 'z' || name.find('/') != std::string_view::npos;
}

Vector<AttributeHeader> read_attributes(FrameReader& frames, const Target& target) {
    uint32_t count = 0;
    frames.number(count, static_cast<uint32_t>(target.streams.size()));
    Vector<AttributeHeader> headers(count);
    Vector<uint32_t> strides(target.streams.size());
    for (AttributeHeader& header : headers) {
        frame(frames, header);
        require((header.stride == 0) == (target.packed < target.streams.size()),
                "only some attributes are packed");
        if (header.stride > 0) {
            const uint32_t own = header.own_stream;
            require(own < strides.size() && strides[own] == 0 && target.streams[own].is_coded &&
                        is_attribute(target.streams[own]),
                    "an attribute names a stream that is not its own");
            strides[own] = header.stride;
            require(strides[header.stream] == header.stride &&
                        (header.stream == own ||
                         std::ranges::find(headers, header.stream, &AttributeHeader::own_stream)->stream ==
                             header.stream),
                    "attributes cannot share their elements");
        }
    }
    return headers;
}

/// The units of one part, or of all.
ByteSpan find_units(FrameReader& frames, uint64_t part) {
    uint32_t later_parts = 0;
    frames.number(later_parts);
    const ByteSpan starts = frames.take(uint64_t{later_parts} * sizeof(uint32_t));
    const ByteSpan units = frames.rest();
    if (part == SP_ALL_PARTS) {
        return units;
    }
    require(part <= later_parts, "it has no such part");
    const auto start_after = [&](uint64_t earlier) {
        uint32_t start = 0;
        std::memcpy(&start, &starts[earlier * sizeof(start)], sizeof(start));
        return size_t{start};
    };
    const size_t begin = part == 0 ? 0 : start_after(part - 1);
    const size_t end = part == later_parts ? units.size() : start_after(part);
    require(begin <= end && end <= units.size(), "the part lies outside the coded bytes");
    return units.subspan(begin, end - begin);
}

/// With an empty one at the end.
Vector<Piece> list_pieces(FrameReader frames, size_t attribute_count) {
    Vector<Piece> pieces(1);
    while (!frames.rest().empty()) {
        Piece& piece = pieces.back();
        UnitHeader& header = piece.header;
        frame(frames, header);
        piece.symbols = frames.take(header.size);
        require(header.points > 0 && header.weight(attribute_count) <= header.size * max_expansion,
                "a unit calls for more memory than its bytes can back");
        require(std::max(piece.first_member, piece.first_triangle) < UINT32_MAX - 3 * max_unit_triangles,
                "it has too many triangles");
        pieces.push_back({.first_cluster = piece.first_cluster + header.clusters,
                          .first_member = piece.first_member + header.members,
                          .first_triangle = piece.first_triangle + header.triangles});
    }
    return pieces;
}

/// Returns the decoder, which has yet to finish.
Decoder decode_unit(const Piece& piece, std::span<const Attribute> attributes, Unit& unit) {
    const UnitHeader& header = piece.header;
    unit.exponent = static_cast<int>(header.biased_exponent - UnitHeader::exponent_bias);
    unit.clusters.resize(header.clusters);
    unit.controls.resize(header.triangles);
    unit.corners.resize(4 * header.triangles);
    unit.point_of.resize(header.vertices);
    unit.points.resize(header.points);
    unit.values.assign(attributes.size(), Vector<Words>(header.vertices));
    Decoder decoder(piece.symbols);
    code_unit(decoder, attributes, unit);
    require(unit.members.size() == header.members,
            "a unit's clusters have other vertices than its header says");
    return decoder;
}

/// Adds an attribute's fields to the elements of a unit's clusters.
void write_elements(const Unit& unit, const AttributeHeader& header, const Vector<Words>& values,
                    std::byte* to) {
    for (const uint32_t vertex : unit.members) {
        std::array<uint8_t, 16 + sizeof(uint64_t)> element{};
        if (header.stream != header.own_stream) {
            std::memcpy(element.data(), to, header.stride);
        }
        for (uint32_t f = 0; f < header.attribute.field_count; ++f) {
            uint64_t bits = 0;
            uint8_t* at = &element[header.offsets[f] / 8];
            std::memcpy(&bits, at, sizeof(bits));
            bits |= uint64_t{values[vertex][f]} << header.offsets[f] % 8;
            std::memcpy(at, &bits, sizeof(bits));
        }
        std::memcpy(to, element.data(), header.stride);
        to += header.stride;
    }
}

/// Makes the streams' counts those of a part, or checks them against the whole.
void settle_counts(const Target& target, const Piece& end, uint64_t part) {
    for (size_t i = 0; i < target.streams.size(); ++i) {
        sp_rebuilt_stream& stream = target.streams[i];
        if (i == target.clusters || i == target.packed || is_attribute(stream)) {
            const uint32_t count = is_attribute(stream) ? end.first_member : end.first_cluster;
            require(part != SP_ALL_PARTS || stream.count == count,
                    "its units do not add up to the streams' counts");
            stream.count = count;
        }
    }
}

} // namespace

void decode_primitive(std::span<sp_rebuilt_stream> streams, uint64_t part, const Destination& destination,
                      const ForEach& for_each) {
    Target target{streams, find_stream(streams, SP_CLUSTERS), find_stream(streams, SP_PACKED)};
    require(target.clusters < streams.size() && streams[target.clusters].is_coded,
            "it codes only primitives with clusters");
    const sp_rebuilt_stream& clusters = streams[target.clusters];
    const RecordType& type = record_type(clusters.type);
    FrameReader frames({static_cast<const std::byte*>(clusters.coded.data), clusters.coded.size});
    const Vector<AttributeHeader> headers = read_attributes(frames, target);
    Vector<Attribute> attributes(headers.size());
    std::ranges::transform(headers, attributes.begin(), &AttributeHeader::attribute);
    const bool is_packed = target.packed < streams.size();
    target.packed_attributes = is_packed ? attributes : std::span<const Attribute>();
    target.has_elements = !is_packed && std::ranges::any_of(streams, is_attribute);

    Vector<Piece> pieces = list_pieces(FrameReader(find_units(frames, part)), attributes.size());
    settle_counts(target, pieces.back(), part);
    Vector<std::byte*> elements(streams.size());
    for (const AttributeHeader& header : headers) {
        if (header.stream != header.own_stream) {
            destination.share(header.own_stream, header.stream);
        } else if (!is_packed) {
            elements[header.stream] =
                destination.allocate(header.stream, size_t{pieces.back().first_member} * header.stride)
                    .data();
        }
    }
    for_each(pieces.size() - 1, [&](size_t index) {
        Piece& piece = pieces[index];
        Unit unit;
        const Decoder decoder = decode_unit(piece, attributes, unit);
        type.write(unit, target, piece);
        for (size_t i = 0; i < headers.size() && !is_packed; ++i) {
            write_elements(unit, headers[i], unit.values[i],
                           elements[headers[i].stream] + size_t{piece.first_member} * headers[i].stride);
        }
        decoder.finish(); // last, so that a fuzzer's values reach the writers as a forger's would
    });
    type.join(pieces, target, destination);
}

} // namespace sp::supercompress
