#include "scenepress/gltf/streams.hpp"

#include "scenepress/gltf/coded_streams.hpp"

#include <scenepress/sdk/domains.hpp>

#include <cmath>

namespace scenepress::gltf {
namespace {

sp_params read_params(const json::array& words) {
    sp_params params{};
    if (words.size() > SP_PARAM_WORDS) {
        throw Error("`params` has more than " + std::to_string(SP_PARAM_WORDS) + " words");
    }
    for (size_t i = 0; i < words.size(); ++i) {
        const uint64_t word = to_integer(words[i], "params");
        if (word > UINT32_MAX) {
            throw Error("`params` must be 32-bit words");
        }
        params.words[i] = static_cast<uint32_t>(word);
    }
    return params;
}

sp_domain read_domain(const json::object& stream) {
    const auto domain =
        stream.contains("domain") ? sp::domain_named(text_at(stream, "domain")) : SP_PER_VERTEX;
    if (!domain) {
        throw Error("`domain` must be \"vertex\", \"cluster\", \"part\" or \"blob\"");
    }
    return *domain;
}

Buffer read_bytes(const Source& source, const json::object& stream, bool is_packed) {
    if (stream.contains(decoded_size_key)) {
        return {};
    }
    if (stream.contains("bufferView")) {
        const Buffer& bytes = source.view(integer_at(stream, "bufferView"));
        // Another tool may have moved it.
        return reinterpret_cast<uintptr_t>(bytes.data()) % 4 == 0 ? bytes : Buffer::copy_of(bytes.bytes());
    }
    if (stream.contains("accessor")) {
        const Buffer elements = source.stream(integer_at(stream, "accessor"), "").buffer;
        return sp::parse_morph_name(text_at(stream, "name")) ? elements : elements.dense();
    }
    return is_packed ? Buffer() : Array<std::byte>(0).buffer();
}

} // namespace

void add_stream(Primitive& primitive, Stream stream) {
    if (primitive.streams().size() + primitive.side_streams().size() >= max_streams) {
        throw Error("has more than " + std::to_string(max_streams) +
                    " attributes, with those of its morph targets");
    }
    primitive.set(std::move(stream));
}

double read_bound(const json::object& object, std::string_view key) {
    const json::value* value = object.if_contains(key);
    const double bound = !value ? 0 : value->is_number() ? value->to_number<double>() : -1;
    if (bound < 0 || !std::isfinite(bound)) {
        throw Error("`" + std::string(key) + "` must be a number that is not negative");
    }
    return bound;
}

std::vector<Stream> list_streams(const Source& source, const json::object& extension) {
    const json::array& entries = array_at(extension, "streams");
    const bool has_packed = std::ranges::any_of(entries, [](const json::value& entry) {
        return text_at(to_object(entry, "streams"), "name") == SP_PACKED;
    });
    std::vector<Stream> streams;
    std::set<std::string_view> names;
    for (const json::value& value : entries) {
        const json::object& entry = value.get_object();
        Stream stream{std::string(text_at(entry, "name"))};
        located([&] { return "stream \"" + stream.name + '"'; },
                [&] {
                    if (!names.insert(text_at(entry, "name")).second) {
                        throw Error("is listed twice");
                    }
                    stream.type = text_at(entry, "type");
                    stream.params = read_params(array_at(entry, "params"));
                    stream.count = integer_at(entry, "count");
                    stream.domain = read_domain(entry);
                    stream.buffer = read_bytes(source, entry, has_packed && stream.is_attribute());
                    if (stream.is_side() && stream.buffer) { // nodes rely on what `validate` finds in these
                        source.charge(stream.buffer.size());
                        stream.buffer = source.steady(stream.buffer);
                    }
                    stream.packed_bytes = integer_at(entry, "packedBytes", 0);
                    stream.bound = read_bound(entry, "bound");
                });
        streams.push_back(std::move(stream));
    }
    return streams;
}

std::vector<Stream> streams_to_write(const Primitive& primitive) {
    std::vector<Stream> all = primitive.streams();
    all.insert(all.end(), primitive.side_streams().begin(), primitive.side_streams().end());
    return all;
}

void write_stream(JsonText& out, const Stream& stream, const StreamPlace& place) {
    out.open('{').key("name").string(stream.name).key("type").string(stream.type);
    std::span<const uint32_t> words = stream.params.words;
    while (!words.empty() && words.back() == 0) {
        words = words.first(words.size() - 1);
    }
    if (!words.empty()) {
        out.key("params").open('[');
        for (const uint32_t word : words) {
            out.integer(word);
        }
        out.close(']');
    }
    if (stream.is_side()) {
        out.key("domain").string(sp::domain_names.at(stream.domain));
    }
    out.key("count").integer(stream.count);
    if (place.view) {
        out.key("bufferView").integer(*place.view);
    }
    if (place.is_coded) {
        out.key(decoded_size_key).integer(stream.buffer.size());
    }
    if (place.accessor) {
        out.key("accessor").integer(*place.accessor);
    }
    if (stream.packed_bytes) {
        out.key("packedBytes").integer(stream.packed_bytes);
    }
    if (stream.bound > 0) {
        out.key("bound").real(stream.bound);
    }
    out.close('}');
}

} // namespace scenepress::gltf
