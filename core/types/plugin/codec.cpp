// Offers the decoder to the host. The plugin `supercompress` adds the encoder.
#include "../supercompress/decode.hpp"

#include <scenepress/sdk/codecs.hpp>
#include <scenepress/supercompress/framing.hpp>

namespace sp::types {
namespace {

constexpr auto on_the_pool = [](size_t count, FunctionRef<void(size_t)> body) { parallel_each(count, body); };

void rebuild(std::span<sp_rebuilt_stream> streams, uint64_t part, std::span<Buffer> decoded) {
    const auto allocate = [&](size_t stream, size_t size) -> std::span<std::byte> {
        const Array<std::byte> bytes(size);
        decoded[stream] = bytes.buffer();
        return bytes;
    };
    const auto share = [&](size_t stream, size_t other) { decoded[stream] = decoded[other]; };
    supercompress::decode_primitive(streams, part, {allocate, share}, on_the_pool);
}

void decode_bytes(std::span<const std::byte> coded, std::span<std::byte> decoded) {
    supercompress::decode_bytes(coded, decoded, on_the_pool);
}

} // namespace

void add_supercompress(Plugin& plugin) {
    add(plugin, Codec{.id = supercompress::codec_id, .rebuild = rebuild, .decode_bytes = decode_bytes});
}

} // namespace sp::types
