// The streams of SCENEPRESS_geometry that a codec has coded. docs/gltf.md specifies them.
#pragma once

#include "scenepress/gltf/source.hpp"

namespace scenepress::gltf {

/// The member of a stream that marks it as coded.
constexpr std::string_view decoded_size_key = "decodedBytes";

/// Gives an empty primitive the extension's streams, decoded.
void read_streams(const Source& source, const json::object& extension, Primitive& primitive);

/// A primitive whose codec can decode each part alone. It outlives its Source, and is safe from any thread.
class CodedParts {
public:
    /// Nothing unless such a codec has coded the clusters, and with them all other geometry that has bytes.
    static std::optional<CodedParts> open(const Source& source, const json::object& extension,
                                          const TypeRegistry& types);

    /// In the order of the file. Those that are coded have no buffers.
    const std::vector<Stream>& streams() const { return streams_; }
    /// Of all parts together.
    const sp_cluster_layout& layout() const { return layout_; }

    /// One part as a primitive of its own, without side streams, that has passed `validate`.
    Primitive read(size_t part) const;

private:
    CodedParts() = default;

    const TypeRegistry* types_ = nullptr;
    const Codec* codec_ = nullptr;
    std::vector<Stream> streams_;
    std::vector<Buffer> coded_;
    sp_cluster_layout layout_{};
};

/// The coded bytes of each of `streams_to_write`, or null for one that is left alone. Empty if all are.
std::vector<Buffer> encode_streams(const Codec& codec, const std::string& settings,
                                   const Primitive& primitive);

} // namespace scenepress::gltf
