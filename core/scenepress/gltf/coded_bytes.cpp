#include "scenepress/gltf/coded_bytes.hpp"

#include "scenepress/gltf/coded_streams.hpp"

namespace scenepress::gltf {
namespace {

const json::object* document_coding(const json::value& root) {
    return root.is_object() ? find_extension(root.get_object(), codec_extension) : nullptr;
}

} // namespace

Buffer encode_bytes(const Codec& codec, std::span<const std::span<const std::byte>> pieces, size_t stride) {
    size_t size = 0;
    for (const auto piece : pieces) {
        size += piece.size();
    }
    const Array<std::byte> joined(size);
    for (auto next = joined.begin(); const auto piece : pieces) {
        next = std::ranges::copy(piece, next).out;
    }
    return located(place_of(codec), [&] {
        Buffer coded = codec.encode_bytes(joined, stride);
        return coded.size() > 0 ? coded : throw Error("made nothing of some bytes");
    });
}

Buffer decode_bytes(const StorageExtensions& storage, const json::object& coding, const Buffer& first_buffer,
                    uint64_t size) {
    const Codec& codec = storage.codec(text_at(coding, "codec"));
    const uint64_t offset = integer_at(coding, "byteOffset", 0);
    const uint64_t length = integer_at(coding, "byteLength");
    if (offset + length > first_buffer.size() || !first_buffer) {
        throw Error("its coded bytes end at " + std::to_string(offset + length) + ", but buffer 0 has " +
                    std::to_string(first_buffer.size()));
    }
    return located(place_of(codec), [&] {
        if (!codec.decode_bytes) {
            throw Error("decodes only the streams of primitives");
        }
        const Buffer coded = steady(first_buffer.slice(offset, length));
        const Array<std::byte> decoded(size);
        codec.decode_bytes({{coded.data(), coded.size()}, decoded.data(), decoded.size()});
        return decoded.buffer();
    });
}

json::value read_document(const Container& container, const Codecs* codecs) {
    json::value outline = parse_json(container.json.text());
    return located([] { return std::string(codec_extension); },
                   [&] {
                       const json::object* coding = document_coding(outline);
                       if (!coding) {
                           return std::move(outline);
                       }
                       const uint64_t size = integer_at(*coding, decoded_size_key);
                       if (size > max_document_size(container.binary.size())) {
                           throw Error("it calls for " + std::to_string(size) +
                                       " bytes of JSON, which the file cannot back");
                       }
                       json::value root = parse_json(
                           decode_bytes({json::value(), codecs}, *coding, container.binary, size).text());
                       if (document_coding(root)) {
                           throw Error("the JSON is coded twice");
                       }
                       return root;
                   });
}

} // namespace scenepress::gltf
