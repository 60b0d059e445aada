#include "scenepress/host/format_plugins.hpp"
#include "scenepress/host/guard.hpp"
#include "scenepress/host/handles.hpp"

namespace scenepress {
namespace {

/// The buffers that `call` hands over in an array of `count` handles.
std::vector<Buffer> receive_buffers(size_t count, const auto& call) {
    std::vector<sp_buffer*> handles(count);
    std::vector<Buffer> buffers(count);
    const sp_status status = call(handles.data());
    for (size_t i = 0; i < count; ++i) { // even after a failure, they are ours to release
        if (handles[i]) {
            buffers[i] = object(handles[i]);
            release(handles[i]);
        }
    }
    check(status);
    return buffers;
}

void adapt_encoders(const sp_codec& codec, gltf::Codec& result) {
    if (codec.encode || codec.encode_with) {
        result.encode = [codec](const Primitive& primitive, const std::string& settings) {
            const sp_primitive* lent = lend<sp_primitive>(primitive);
            return receive_buffers(
                primitive.streams().size() + primitive.side_streams().size(), [&](sp_buffer** coded) {
                    return codec.encode_with ? codec.encode_with(codec.user, settings.c_str(), lent, coded)
                                             : codec.encode(codec.user, lent, coded);
                });
        };
    }
    if (codec.encode_bytes) {
        result.encode_bytes = [codec](std::span<const std::byte> bytes, size_t stride) {
            return receive_buffers(1,
                                   [&](sp_buffer** coded) {
                                       return codec.encode_bytes(codec.user, {bytes.data(), bytes.size()},
                                                                 stride, coded);
                                   })
                .front();
        };
    }
}

gltf::Codec adapt(const sp_codec& codec) {
    if (!codec.id) {
        throw Error("a codec needs an id and a decode function");
    }
    gltf::Codec result{codec.id};
    adapt_encoders(codec, result);
    if (codec.rebuild) {
        result.rebuild = [codec](std::span<sp_rebuilt_stream> streams, uint64_t part) {
            return receive_buffers(streams.size(), [&](sp_buffer** decoded) {
                return codec.rebuild(codec.user, streams.data(), streams.size(), part, decoded);
            });
        };
    } else if (codec.decode) {
        result.decode = [codec](const Primitive& primitive, std::span<const sp_coded_stream> streams) {
            check(codec.decode(codec.user, lend<sp_primitive>(primitive), streams.data()));
        };
    }
    if (codec.decode_bytes) {
        result.decode_bytes = [codec](const sp_coded_stream& bytes) {
            check(codec.decode_bytes(codec.user, &bytes));
        };
    }
    return result;
}

} // namespace

const sp_codecs& codecs_interface() {
    static const sp_codecs table{
        sizeof(sp_codecs),
        [](sp_registrar* registrar, const sp_codec* codec) {
            return guard([&] { registrar->registry.formats().add(*registrar, adapt(read_sized(codec))); });
        },
    };
    return table;
}

} // namespace scenepress
