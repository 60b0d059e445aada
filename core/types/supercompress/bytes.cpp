#include "decode.hpp"

#include <scenepress/supercompress/byte_model.hpp>
#include <scenepress/supercompress/framing.hpp>

namespace sp::supercompress {

void decode_bytes(ByteSpan coded, std::span<std::byte> decoded, const ForEach& for_each) {
    struct Chunk {
        ChunkHeader header;
        ByteSpan symbols;
        std::byte* to;
    };
    Vector<Chunk> chunks;
    FrameReader frames(coded);
    for (size_t done = 0; done < decoded.size(); done += chunks.back().header.decoded_size) {
        ChunkHeader header;
        frame(frames, header);
        require(header.decoded_size == decoded.size() - done ||
                    (header.decoded_size < decoded.size() - done && header.decoded_size > max_chunk_size / 2),
                "the chunks do not add up to the decoded size");
        chunks.push_back(
            {header, frames.take(header.size > 0 ? header.size : header.decoded_size), &decoded[done]});
    }
    require(frames.rest().empty(), "the chunks do not add up to the decoded size");
    for_each(chunks.size(), [&](size_t index) {
        const auto& [header, symbols, to] = chunks[index];
        if (header.size == 0) {
            std::ranges::copy(symbols, to);
            return;
        }
        Vector<uint8_t> filtered(header.decoded_size);
        Decoder decoder(symbols);
        code_chunk(decoder, header.stride, {}, filtered);
        decoder.finish();
        filter<true>(header, filtered.data(), reinterpret_cast<uint8_t*>(to));
    });
}

} // namespace sp::supercompress
