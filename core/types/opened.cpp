#include "opened.hpp"

#include "supercompress/decode.hpp"
#include "types.hpp"
#include "validate.hpp"

#include <scenepress/sdk/domains.hpp>
#include <scenepress/sdk/morph.hpp>
#include <scenepress/supercompress/framing.hpp>

namespace sp::types {
namespace {

const auto& find_builtin(const auto& types, std::string_view id, const char* kind) {
    const auto found = std::ranges::find_if(types, [&](const auto* type) { return type->id == id; });
    if (found == types.end()) {
        throw Error("the decode library has no " + std::string(kind) + " type `" + std::string(id) + "`");
    }
    return **found;
}

struct BuiltinTypes {
    static const auto& attribute(std::string_view id) {
        return find_builtin(attribute_types, id, "attribute");
    }
    static const auto& cluster(std::string_view id) { return find_builtin(cluster_types, id, "cluster"); }
    static const auto& storage(std::string_view id) { return find_builtin(storage_types, id, "storage"); }
};

bool is_coded(const sp_encoded_stream& stream) {
    return stream.decoded_bytes > 0;
}

bool is_side_stream(const sp_encoded_stream& stream) {
    return stream.domain && domain_named(stream.domain) != SP_PER_VERTEX;
}

void check_names(std::span<const sp_encoded_stream> streams) {
    Vector<std::string_view> names;
    for (const sp_encoded_stream& stream : streams) {
        require(stream.name && stream.type, "a stream has no name or no type");
        names.emplace_back(stream.name);
    }
    std::ranges::sort(names);
    if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
        throw Error(std::string(*twice) + ": is listed twice");
    }
}

} // namespace

void require_supercompress(const char* id) {
    require(id, "bytes are coded, but no codec is named");
    if (std::string_view(id) != supercompress::codec_id) {
        throw Error("the decode library has no codec `" + std::string(id) + "`");
    }
}

StreamView checked_view(const sp_encoded_stream& stream, bool has_bytes) {
    StreamView view;
    located([&] { return stream.name; },
            [&] {
                const auto domain = stream.domain ? domain_named(stream.domain) : SP_PER_VERTEX;
                require(domain.has_value(), R"(`domain` must be "vertex", "cluster", "part" or "blob")");
                require(stream.type && (stream.bytes.data || stream.bytes.size == 0),
                        "it has no type or no bytes");
                require(reinterpret_cast<uintptr_t>(stream.bytes.data) % 4 == 0,
                        "its bytes are not aligned to 4");
                view = {stream.name, stream.type, stream.params, stream.count,
                        *domain,     has_bytes,   stream.bytes};
                view.find_type(BuiltinTypes{});
                check_stream(view);
            });
    return view;
}

Opened::Opened(const sp_encoded& encoded, uint64_t part) {
    Vector<sp_encoded_stream> streams(encoded.streams, encoded.streams + encoded.stream_count);
    check_names(streams);
    if (part != SP_ALL_PARTS) {
        const auto is_whole = [](const sp_encoded_stream& stream) {
            return !is_coded(stream) && stream.bytes.data && !is_side_stream(stream);
        };
        require(encoded.codec && std::ranges::any_of(streams, is_coded) &&
                    std::ranges::none_of(streams, is_whole),
                "only coded geometry opens by part; open the whole, and decode the part");
    }
    if (std::ranges::any_of(streams, is_coded)) {
        undo_codec(encoded.codec, part, streams);
    }
    if (part != SP_ALL_PARTS) {
        std::erase_if(streams, is_side_stream);
    }
    geometry_.emplace(encoded.mode, checked_views(streams));
    validate(*geometry_);
    part_starts_ = types::part_starts(*geometry_);
    for (const StreamView& stream : geometry_->streams()) {
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): `checked_views` kept their zeros
        const auto [name, type] = std::pair(stream.name.data(), stream.type.data());
        described_.push_back({name, type, stream.params, stream.count, stream.bytes, stream.layout});
    }
    info_ = {described_.data(), described_.size(), geometry_->cluster_layout()};
}

std::span<std::byte> Opened::allocate(size_t size) {
    return std::span(owned_.emplace_back(std::max<size_t>(size, 1))).first(size);
}

sp_bytes Opened::keep(sp_bytes bytes) {
    return {std::memcpy(allocate(bytes.size).data(), bytes.data, bytes.size), bytes.size};
}

void Opened::undo_codec(const char* codec, uint64_t part, Vector<sp_encoded_stream>& streams) {
    require_supercompress(codec);
    Vector<sp_rebuilt_stream> work;
    for (sp_encoded_stream& stream : streams) {
        const sp_bytes coded = is_coded(stream) ? std::exchange(stream.bytes, {}) : sp_bytes{};
        work.push_back({stream.name, stream.type, stream.params, stream.count, is_coded(stream), coded});
    }
    const auto make = [&](size_t stream, size_t size) {
        const std::span<std::byte> bytes = allocate(size);
        streams[stream].bytes = {bytes.data(), size};
        return bytes;
    };
    const auto share = [&](size_t stream, size_t other) { streams[stream].bytes = streams[other].bytes; };
    located([&] { return codec; },
            [&] { supercompress::decode_primitive(work, part, {make, share}, supercompress::in_turn); });
    for (size_t i = 0; i < streams.size(); ++i) {
        if (is_coded(streams[i]) && (!streams[i].bytes.data || is_side_stream(streams[i]))) {
            throw Error(std::string(codec) + ": cannot decode " + streams[i].name);
        }
        streams[i].params = work[i].params;
        streams[i].count = work[i].count;
    }
}

Vector<StreamView> Opened::checked_views(std::span<sp_encoded_stream> streams) {
    const bool has_packed =
        std::ranges::count(streams, std::string_view(SP_PACKED), &sp_encoded_stream::name) > 0;
    Vector<StreamView> views;
    views.reserve(streams.size());
    for (sp_encoded_stream& stream : streams) {
        const bool is_absent =
            !stream.bytes.data && !is_side_stream(stream) && StreamView{stream.name}.is_attribute();
        if (is_absent && !has_packed && parse_morph_name(stream.name)) {
            continue;
        }
        if (reinterpret_cast<uintptr_t>(stream.bytes.data) % 4 != 0) {
            stream.bytes = keep(stream.bytes);
        }
        for (const char** text : {&stream.name, &stream.type}) {
            *text = static_cast<const char*>(keep({*text, std::strlen(*text) + 1}).data);
        }
        views.push_back(checked_view(stream, !(is_absent && has_packed)));
    }
    return views;
}

} // namespace sp::types
