// What the glTF layer is told about ways to store geometry. It has none of its own: the host makes these from
// plugins, and the SDK's interfaces/codecs.h and interfaces/extensions.h have the contracts of their members.
#pragma once

#include "scenepress/gltf/describe.hpp"

#include <scenepress/interfaces/codecs.h>

#include <functional>

namespace scenepress::gltf {

class Source;

/// See sp_codec.
struct Codec {
    std::string id;
    /// Gives a buffer for each stream and side stream, which is null if it was left alone. Empty if the codec
    /// only reads.
    std::function<std::vector<Buffer>(const Primitive&, const std::string& settings)> encode;
    /// A codec that is complete has one of these two.
    std::function<void(const Primitive&, std::span<const sp_coded_stream>)> decode;
    std::function<std::vector<Buffer>(std::span<sp_rebuilt_stream>, uint64_t part)> rebuild;
    /// These may be empty.
    std::function<Buffer(std::span<const std::byte>, size_t stride)> encode_bytes;
    std::function<void(const sp_coded_stream&)> decode_bytes;
};

/// For `located`.
inline auto place_of(const Codec& codec) {
    return [&] { return "the codec `" + codec.id + "`"; };
}

/// See sp_extension. Any function may be empty.
struct Extension {
    std::function<uint64_t(const json::object&)> view_size;
    std::function<void(const json::object&, const Buffer& coded, std::span<std::byte> decoded)> decode_view;
    std::function<void(const Source&, const json::object&, const json::object& attributes, Primitive&)>
        decode_primitive;
    std::function<bool(const char* attribute, const json::object&)> is_opaque;
    std::function<void(const Source&, const json::object& attributes, Primitive&)> convert;
};

/// See sp_dialect.
struct Dialect {
    std::string name;
    bool is_text_only = false;
    bool has_plain_uris = false;
    std::function<NamedAccessors(const Primitive&)> describe;
};

/// Where a reader finds what a file names. Safe from any thread. A result is null if there is none, and
/// otherwise lives as long as this object.
class Codecs {
public:
    virtual ~Codecs() = default;
    virtual const Codec* find_codec(std::string_view id) const = 0;
    virtual const Extension* find_extension(std::string_view name) const = 0;
};

} // namespace scenepress::gltf
