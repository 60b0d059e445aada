// Declaring a codec. interfaces/codecs.h has the contracts.
#pragma once

#include "../interfaces/codecs.h"
#include "plugin.hpp"

namespace sp {

/// The members are those of sp_codec.
struct Codec {
    const char* id = nullptr;
    /// `coded` has a null buffer for each of `all_streams`. Set those that are to be coded.
    void (*encode)(const PrimitiveView&, std::span<Buffer> coded) = nullptr;
    void (*decode)(const PrimitiveView&, std::span<const sp_coded_stream>) = nullptr;
    void (*encode_with)(std::string_view settings, const PrimitiveView&, std::span<Buffer> coded) = nullptr;
    void (*rebuild)(std::span<sp_rebuilt_stream>, uint64_t part, std::span<Buffer> decoded) = nullptr;
    Buffer (*encode_bytes)(std::span<const std::byte>, size_t stride) = nullptr;
    void (*decode_bytes)(std::span<const std::byte> coded, std::span<std::byte> decoded) = nullptr;
};

/// The geometry and then the side streams, which is how a codec's arguments number them.
inline std::vector<Stream> all_streams(const PrimitiveView& primitive) {
    std::vector<Stream> all = primitive.streams();
    std::ranges::move(primitive.side_streams(), std::back_inserter(all));
    return all;
}

/// Whether a codec may code the stream.
inline bool is_codable(const Stream& stream) {
    return stream.buffer.size() > 0 && !stream.buffer.sparse();
}

namespace detail {

inline size_t stream_count(const sp_primitive* primitive) {
    sp_primitive_info info{sizeof(info)};
    check(host->primitive_info(primitive, &info));
    return info.stream_count + info.side_stream_count;
}

/// Lets `fill` set some of `count` buffers, and hands those to the host.
sp_status hand_over(sp_buffer** handles, size_t count, const auto& fill) {
    return guard([&] {
        std::vector<Buffer> buffers(count);
        fill(buffers);
        for (size_t i = 0; i < count; ++i) {
            if (buffers[i]) {
                handles[i] = check(host->buffer_slice(buffers[i].handle(), 0, buffers[i].size()));
            }
        }
    });
}

inline sp_status encode_streams(void* codec, const sp_primitive* primitive, sp_buffer** handles) {
    return hand_over(handles, stream_count(primitive), [&](std::span<Buffer> coded) {
        static_cast<Codec*>(codec)->encode(PrimitiveView(primitive), coded);
    });
}

inline sp_status encode_with(void* codec, const char* settings, const sp_primitive* primitive,
                             sp_buffer** handles) {
    return hand_over(handles, stream_count(primitive), [&](std::span<Buffer> coded) {
        static_cast<Codec*>(codec)->encode_with(settings, PrimitiveView(primitive), coded);
    });
}

inline sp_status rebuild(void* codec, sp_rebuilt_stream* streams, size_t count, uint64_t part,
                         sp_buffer** handles) {
    return hand_over(handles, count, [&](std::span<Buffer> decoded) {
        static_cast<Codec*>(codec)->rebuild({streams, count}, part, decoded);
    });
}

inline std::span<const std::byte> span_of(sp_bytes bytes) {
    return {static_cast<const std::byte*>(bytes.data), bytes.size};
}

inline sp_status encode_bytes(void* codec, sp_bytes bytes, size_t stride, sp_buffer** handle) {
    return hand_over(handle, 1, [&](std::span<Buffer> coded) {
        coded[0] = static_cast<Codec*>(codec)->encode_bytes(span_of(bytes), stride);
    });
}

inline sp_status decode_bytes(void* codec, const sp_coded_stream* bytes) {
    return guard([&] {
        static_cast<Codec*>(codec)->decode_bytes(span_of(bytes->coded),
                                                 {static_cast<std::byte*>(bytes->decoded), bytes->size});
    });
}

inline sp_status decode_streams(void* codec, const sp_primitive* primitive, const sp_coded_stream* streams) {
    return guard([&] {
        static_cast<Codec*>(codec)->decode(PrimitiveView(primitive), {streams, stream_count(primitive)});
    });
}

} // namespace detail

inline void add(Plugin& plugin, const Codec& codec) {
    plugin.add_registration([kept = std::make_shared<Codec>(codec)](sp_registrar* registrar) {
        const sp_codec declaration{sizeof(declaration),
                                   kept->id,
                                   kept.get(),
                                   kept->encode ? detail::encode_streams : nullptr,
                                   kept->decode ? detail::decode_streams : nullptr,
                                   kept->encode_with ? detail::encode_with : nullptr,
                                   kept->rebuild ? detail::rebuild : nullptr,
                                   kept->encode_bytes ? detail::encode_bytes : nullptr,
                                   kept->decode_bytes ? detail::decode_bytes : nullptr};
        check(need_interface<sp_codecs>(SP_CODECS).add_codec(registrar, &declaration));
    });
}

} // namespace sp
