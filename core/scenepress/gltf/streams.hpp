// The JSON of SCENEPRESS_geometry, both ways. docs/gltf.md specifies it.
#pragma once

#include "scenepress/gltf/json_text.hpp"
#include "scenepress/gltf/source.hpp"

namespace scenepress::gltf {

/// Of one primitive, with each attribute of each morph target.
constexpr size_t max_streams = 16384;

/// Throws past that limit.
void add_stream(Primitive& primitive, Stream stream);

/// 0 if absent.
double read_bound(const json::object& object, std::string_view key);

/// In the order of the file. Those that are coded have no buffers.
std::vector<Stream> list_streams(const Source& source, const json::object& extension);

/// Where a stream's bytes are: in a view, in a sparse accessor, or nowhere if it has none of its own.
struct StreamPlace {
    std::optional<size_t> view;
    std::optional<size_t> accessor;
    bool is_coded = false; ///< the view holds what a codec made of them
};

/// The geometry, and then the side streams.
std::vector<Stream> streams_to_write(const Primitive& primitive);

void write_stream(JsonText& out, const Stream& stream, const StreamPlace& place);

} // namespace scenepress::gltf
