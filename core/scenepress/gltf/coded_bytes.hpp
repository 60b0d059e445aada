// The buffers and the JSON that a codec has coded as plain bytes. docs/gltf.md specifies SCENEPRESS_codec.
#pragma once

#include "scenepress/gltf/glb.hpp"
#include "scenepress/gltf/storage_extensions.hpp"

namespace scenepress::gltf {

/// The most JSON that a buffer of this size may hold. It is less than for other bytes, since parsing
/// multiplies it.
constexpr uint64_t max_document_size(uint64_t buffer_size) {
    return (uint64_t{8} << 20) + 64 * buffer_size;
}

/// Codes some pieces as one run of bytes.
Buffer encode_bytes(const Codec& codec, std::span<const std::span<const std::byte>> pieces, size_t stride);

/// `coding` is the extension's object, which names a range of `first_buffer`.
Buffer decode_bytes(const StorageExtensions& storage, const json::object& coding, const Buffer& first_buffer,
                    uint64_t size);

/// A file's JSON, or the JSON that it leads to if that is coded. `codecs` may be null.
json::value read_document(const Container& container, const Codecs* codecs);

} // namespace scenepress::gltf
