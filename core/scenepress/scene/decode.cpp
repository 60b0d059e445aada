#include "scenepress/scene/decode.hpp"

#include "scenepress/io/mapped_files.hpp"
#include "scenepress/scene/sparse.hpp"
#include "scenepress/scene/view.hpp"
#include "types/unpack.hpp"

#include <cassert>

namespace scenepress {

namespace {

/// Gives chosen streams of a primitive new buffers, and has the decode library fill them in one pass.
class Decoder {
public:
    explicit Decoder(const Primitive& primitive) : primitive_(primitive), geometry_(view_of(primitive)) {}

    const sp::types::Geometry& geometry() const { return geometry_; }

    Buffer want_indices() {
        const Array<uint32_t> indices(geometry_.index_count());
        indices_ = indices.data();
        return indices.buffer();
    }

    /// `stream` is one of the primitive's attributes, or its clusters for their positions.
    Stream want(const Stream& stream, bool as_floats) {
        const sp::types::StreamView& view = geometry_.streams()[&stream - primitive_.streams().data()];
        const bool is_copy = stream.is_plain() && !as_floats;
        const sp_format floats{SP_FLOAT, view.cluster ? 3 : view.layout.format.components, 0, 1};
        const sp_format format = is_copy ? view.layout.format : floats;
        const size_t stride = is_copy ? view.layout.stride : floats.components * sizeof(float);
        const Array<std::byte> bytes(geometry_.vertex_count() * stride);
        targets_.push_back({&view, format, bytes.data(), stride});
        Stream plain = plain_stream(view.cluster ? "POSITION" : stream.name, format, geometry_.vertex_count(),
                                    bytes.buffer());
        plain.bound = stream.bound;
        return plain;
    }

    void run() const {
        in_library([&] { sp::types::unpack(geometry_, {targets_, indices_}); });
    }

private:
    const Primitive& primitive_;
    sp::types::Geometry geometry_;
    std::vector<sp::types::VertexTarget> targets_;
    uint32_t* indices_ = nullptr;
};

/// Gives `plain`, which has the triangles of `clustered` in an index list, its parts and their streams.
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

} // namespace

Floats read_floats(const Primitive& primitive, std::string_view name) {
    const bool is_in_clusters =
        name == "POSITION" && primitive.cluster_layout().value_or(sp_cluster_layout{}).has_positions;
    const Stream& stream = primitive.get(is_in_clusters ? SP_CLUSTERS : name);
    const sp_layout layout = is_in_clusters ? sp_layout{0, {SP_FLOAT, 3}, 3} : primitive.layout(stream);
    const Sparse* sparse = is_in_clusters ? nullptr : stream.buffer.sparse();
    if (stream.is_plain() && stream.buffer && layout.format.component_type == SP_FLOAT) {
        return {sparse ? sparse->expand() : stream.buffer, layout.format.components};
    }
    if (layout.field_count == 0) {
        throw Error(stream.name + " is a matrix of integers, which cannot be read as floats");
    }
    // These decode as the only attribute of some points, so a sparse one is expanded only while it is held.
    if (sparse || (!is_in_clusters && !stream.is_attribute())) {
        Primitive alone(primitive.types());
        alone.set(
            {"_ALONE", stream.type, stream.params, stream.count, sparse ? sparse->expand() : stream.buffer});
        return read_floats(alone, "_ALONE");
    }
    Decoder decoder(primitive);
    const Stream floats = decoder.want(stream, true);
    decoder.run();
    return {floats.buffer, layout.format.components};
}

Buffer read_indices(const Primitive& primitive) {
    const Stream* list = primitive.find(SP_CLUSTERS) ? nullptr : primitive.find(SP_INDICES);
    if (list && primitive.layout(*list).stride == sizeof(uint32_t)) {
        return steady(list->buffer);
    }
    Decoder decoder(primitive);
    Buffer indices = decoder.want_indices();
    decoder.run();
    return indices;
}

Buffer read_cluster_headers(const Primitive& primitive) {
    const sp::types::Geometry geometry = view_of(primitive);
    const Array<sp_cluster_header> headers(geometry.cluster_layout().clusters);
    geometry.parallel_for(headers.size(), 4096, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            headers[i] = geometry.header(i);
        }
    });
    return headers.buffer();
}

Primitive decode(const Primitive& primitive) {
    const Stream* clusters = primitive.find(SP_CLUSTERS);
    Decoder decoder(primitive);
    std::vector<Stream> decoded;
    for (const Stream& stream : primitive.streams()) {
        if (stream.is_attribute() && !(stream.is_plain() && stream.buffer)) {
            decoded.push_back(decoder.want(stream, false));
        }
    }
    if (decoder.geometry().cluster_layout().has_positions) {
        decoded.push_back(decoder.want(*clusters, true));
    }
    if (clusters) {
        decoded.push_back(plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, primitive.triangle_count() * 3,
                                       decoder.want_indices()));
    }
    decoder.run();

    Primitive plain = primitive;
    plain.remove(SP_CLUSTERS);
    plain.remove(SP_PACKED);
    for (Stream& stream : decoded) {
        plain.set(std::move(stream));
    }
    if (clusters) {
        copy_parts_without_clusters(primitive, plain);
    }
    return plain;
}

} // namespace scenepress
