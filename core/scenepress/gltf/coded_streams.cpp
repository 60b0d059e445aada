#include "scenepress/gltf/coded_streams.hpp"

#include "scenepress/gltf/streams.hpp"
#include "scenepress/scene/status.hpp"

#include <cassert>

namespace scenepress::gltf {
namespace {

bool is_coded(const json::value& stream) {
    return stream.get_object().contains(decoded_size_key);
}

/// Null if no stream is coded.
const Codec* codec_of(const Source& source, const json::object& extension) {
    if (std::ranges::none_of(array_at(extension, "streams"), is_coded)) {
        return nullptr;
    }
    if (!extension.contains("codec")) {
        throw Error("a stream has `" + std::string(decoded_size_key) + "`, but `codec` is missing");
    }
    return &source.storage().codec(text_at(extension, "codec"));
}

/// Null for each stream that is not coded.
std::vector<Buffer> coded_bytes(const Source& source, const json::array& entries) {
    std::vector<Buffer> coded(entries.size());
    for (size_t i = 0; i < entries.size(); ++i) {
        if (const json::object& entry = entries[i].get_object(); is_coded(entries[i])) {
            if (integer_at(entry, decoded_size_key) == 0) {
                throw Error("`" + std::string(decoded_size_key) + "` must not be 0");
            }
            coded[i] = entry.contains("bufferView") ? source.view(integer_at(entry, "bufferView"))
                                                    : Array<std::byte>(0).buffer();
        }
    }
    return coded;
}

void rebuild_streams(const Codec& codec, std::span<const Buffer> coded, uint64_t part,
                     std::span<Stream> streams) {
    std::vector<sp_rebuilt_stream> work;
    work.reserve(streams.size());
    for (size_t i = 0; i < streams.size(); ++i) {
        const Stream& stream = streams[i];
        work.push_back({stream.name.c_str(),
                        stream.type.c_str(),
                        stream.params,
                        stream.count,
                        coded[i] ? 1U : 0U,
                        {coded[i].data(), coded[i].size()}});
    }
    located(place_of(codec), [&] {
        const std::vector<Buffer> decoded = codec.rebuild(work, part);
        for (size_t i = 0; i < streams.size(); ++i) {
            if (coded[i] && (!decoded[i] || streams[i].is_side())) {
                throw Error("cannot decode " + streams[i].name);
            }
            streams[i].params = work[i].params;
            streams[i].count = work[i].count;
            streams[i].buffer = coded[i] ? decoded[i] : streams[i].buffer;
        }
    });
}

/// Fills the memory that the coded streams of a primitive have been given.
void decode_streams(const Source& source, const Codec& codec, const std::map<std::string, Buffer>& coded,
                    Primitive& primitive) {
    std::vector<Stream> streams = streams_to_write(primitive);
    std::vector<sp_coded_stream> work(streams.size());
    for (size_t i = 0; i < streams.size(); ++i) {
        if (const auto bytes = coded.find(streams[i].name); bytes != coded.end()) {
            const Buffer& reserved = streams[i].buffer; // which nothing else has seen yet
            work[i] = {{bytes->second.data(), bytes->second.size()},
                       const_cast<std::byte*>(reserved.data()),
                       reserved.size()};
        }
    }
    located(place_of(codec), [&] { codec.decode(primitive, work); });
    for (Stream& stream : streams) {
        if (coded.contains(stream.name)) { // streams that shared their bytes do so again
            stream.buffer = source.shared(stream.buffer);
            primitive.set(std::move(stream));
        }
    }
}

} // namespace

void read_streams(const Source& source, const json::object& extension, Primitive& primitive) {
    std::vector<Stream> streams = list_streams(source, extension);
    const json::array& entries = array_at(extension, "streams");
    const Codec* codec = codec_of(source, extension);
    const std::vector<Buffer> coded = coded_bytes(source, entries);
    if (codec && codec->rebuild) {
        rebuild_streams(*codec, coded, SP_ALL_PARTS, streams);
    }
    std::map<std::string, Buffer> to_decode;
    for (size_t i = 0; i < streams.size(); ++i) {
        if (coded[i] && codec->decode) {
            const uint64_t size = integer_at(entries[i].get_object(), decoded_size_key);
            located([&] { return "stream \"" + streams[i].name + '"'; }, [&] { source.charge(size); });
            streams[i].buffer = Array<std::byte>(size).buffer();
            to_decode[streams[i].name] = steady(coded[i]); // the codec may read them twice
        }
        add_stream(primitive, std::move(streams[i]));
    }
    if (!to_decode.empty()) {
        decode_streams(source, *codec, to_decode, primitive);
    }
}

std::optional<CodedParts> CodedParts::open(const Source& source, const json::object& extension,
                                           const TypeRegistry& types) {
    CodedParts parts;
    parts.types_ = &types;
    parts.streams_ = list_streams(source, extension);
    parts.codec_ = codec_of(source, extension);
    const json::array& entries = array_at(extension, "streams");
    parts.coded_ = coded_bytes(source, entries);
    const auto clusters = std::ranges::find(parts.streams_, SP_CLUSTERS, &Stream::name);
    const auto is_in_view = [](const Stream& stream) { return stream.buffer && !stream.is_side(); };
    if (!parts.codec_ || !parts.codec_->rebuild || clusters == parts.streams_.end() ||
        std::ranges::any_of(parts.streams_, is_in_view)) {
        return std::nullopt;
    }
    const uint64_t size =
        integer_at(entries[clusters - parts.streams_.begin()].get_object(), decoded_size_key);
    check(types.cluster(clusters->type).layout(&clusters->params, size, &parts.layout_));
    return parts;
}

Primitive CodedParts::read(size_t part) const {
    std::vector<Stream> streams = streams_;
    rebuild_streams(*codec_, coded_, part, streams);
    Primitive primitive(*types_);
    for (Stream& stream : streams) {
        if (!stream.is_side()) {
            add_stream(primitive, std::move(stream));
        }
    }
    validate(primitive);
    return primitive;
}

std::vector<Buffer> encode_streams(const Codec& codec, const std::string& settings,
                                   const Primitive& primitive) {
    return located(place_of(codec), [&] {
        std::vector<Buffer> coded = codec.encode(primitive, settings);
        const std::vector<Stream> streams = streams_to_write(primitive);
        assert(coded.size() == streams.size());
        bool has_any = false;
        for (size_t i = 0; i < coded.size(); ++i) {
            const Stream& stream = streams[i];
            if (coded[i] && (stream.buffer.size() == 0 || stream.buffer.sparse())) {
                throw Error("coded " + stream.name + ", whose buffer is absent, empty or sparse");
            }
            has_any |= static_cast<bool>(coded[i]);
        }
        return has_any ? coded : std::vector<Buffer>();
    });
}

} // namespace scenepress::gltf
