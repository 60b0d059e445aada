// The general coder, for bytes that have no model of their own: runs of literals and copies of earlier bytes,
// after Ziv and Lempel, "A Universal Algorithm for Sequential Data Compression" (1977).
#pragma once

#include "../sdk/vector.hpp"
#include "entropy.hpp"

namespace sp::supercompress {

/// Bytes are cut into chunks of this size, less what keeps their elements whole, and each is coded alone.
inline constexpr uint32_t max_chunk_size = 1U << 20;
inline constexpr uint32_t max_byte_stride = 256;
inline constexpr uint32_t shortest_copy = 3;

/// How a chunk's bytes are rearranged before they are coded. Each word's most significant byte comes first.
struct ChunkHeader {
    uint32_t decoded_size = 0;
    uint32_t stride = 1;
    uint32_t word_size = 1;
    uint32_t has_differences = 0; ///< each word less the one a stride before, with the sign in the lowest bit
    uint32_t size = 0;            ///< of the symbols that follow, or 0 if the bytes follow as they are
};

void frame(auto& frames, ChunkHeader& header) {
    frames.number(header.decoded_size, max_chunk_size);
    frames.number(header.stride, max_byte_stride);
    frames.number(header.word_size, 4);
    frames.number(header.has_differences, 1);
    frames.number(header.size);
    require(header.stride > 0 && std::has_single_bit(header.word_size) &&
                header.stride % header.word_size == 0,
            "a chunk's elements are not made of whole words");
}

/// Rearranges bytes as the header says, or with `undoes` puts them back. Those after the last whole word
/// stay.
template <bool undoes>
void filter(const ChunkHeader& header, const uint8_t* from, uint8_t* to) {
    const uint32_t size = header.word_size;
    const uint32_t unused = 32 - 8 * size;
    const uint8_t* plain = undoes ? to : from;
    const auto word_at = [&](const uint8_t* bytes, bool is_reversed) {
        uint32_t word = 0;
        for (uint32_t i = 0; i < size; ++i) {
            word = word << 8 | bytes[is_reversed ? i : size - 1 - i];
        }
        return word;
    };
    uint32_t at = 0;
    for (; at + size <= header.decoded_size; at += size) {
        uint32_t word = word_at(from + at, undoes);
        if (header.has_differences && at >= header.stride) {
            const uint32_t before = word_at(plain + at - header.stride, false);
            const uint32_t negative = undoes ? -(word & 1) : -((word - before) << unused >> 31);
            word = undoes ? before + (word >> 1 ^ negative) : (word - before) << 1 ^ negative;
        }
        for (uint32_t i = 0; i < size; ++i, word >>= 8) {
            to[at + (undoes ? i : size - 1 - i)] = static_cast<uint8_t>(word);
        }
    }
    std::copy(from + at, from + header.decoded_size, to + at);
}

/// What a literal is predicted from: in text the byte before it, and otherwise its column and that byte's
/// size.
inline uint32_t literal_context(uint32_t stride, uint32_t column, uint32_t before) {
    return stride == 1 ? before : column % 64 * 4 + (before > 0) + (before > 3) + (before > 63);
}

/// Some literals, and then a copy unless the chunk ends with them.
struct Run {
    uint32_t literals = 0;
    uint32_t length = 0;
    uint32_t distance = 0;
};

/// The latest distances, which are cheap to name again.
struct RecentDistances {
    static constexpr uint32_t count = 3;
    std::array<uint32_t, count> distances{1, 2, 4};

    /// `count` if it is not among them.
    uint32_t find(uint32_t distance) const {
        return static_cast<uint32_t>(std::ranges::find(distances, distance) - distances.begin());
    }

    void use(uint32_t distance) {
        for (uint32_t i = std::min(find(distance), count - 1); i > 0; --i) {
            distances[i] = distances[i - 1];
        }
        distances[0] = distance;
    }
};

/// The decoder's `runs` are empty, and it fills `bytes`.
template <class Coder>
void code_chunk(Coder& coder, uint32_t stride, std::span<const Run> runs, std::span<uint8_t> bytes) {
    constexpr uint32_t contexts = 256;
    constexpr uint32_t nibble = Distribution::symbols;
    Vector<Distribution> nibbles(contexts * (1 + nibble), Distribution());
    Vector<Distribution> counts(contexts, Distribution());
    Contexts<2 * (RecentDistances::count + 1)> sources{}, lengths{};
    Contexts<2> distances{};
    RecentDistances recent;
    uint32_t source = 0;
    const auto size = static_cast<uint32_t>(bytes.size());
    for (uint32_t at = 0, index = 0; at < size; ++index) {
        Run run = Coder::is_encoder ? runs[index] : Run();
        const auto context = [&] { return literal_context(stride, at % stride, at > 0 ? bytes[at - 1] : 0); };
        run.literals = code_unsigned(coder, counts[context()], run.literals);
        require(run.literals <= size - at, "a run of bytes passes the end of its chunk");
        for (const uint32_t end = at + run.literals; at < end; ++at) {
            Distribution* row = &nibbles[context() * (1 + nibble)];
            const uint32_t high = coder.symbol(row[nibble], bytes[at] / nibble);
            bytes[at] = static_cast<uint8_t>(high * nibble + coder.symbol(row[high], bytes[at] % nibble));
        }
        if (at == size) {
            break;
        }
        const uint32_t has_literals = run.literals > 0 ? 1 : 0;
        source = std::min(coder.symbol(sources[2 * source + has_literals], recent.find(run.distance)),
                          recent.count);
        if (source < recent.count) {
            run.distance = recent.distances[source];
        } else { // in two pieces, since the low one tells whether it is a whole number of words
            const uint32_t low = coder.symbol(distances[0], run.distance % nibble);
            run.distance = code_unsigned(coder, distances[1], run.distance / nibble) * nibble + low;
        }
        run.length = code_unsigned(coder, lengths[2 * source + has_literals], run.length - shortest_copy) +
                     shortest_copy;
        require(run.distance - 1 < at && run.length - 1 < size - at, "a copy of bytes leaves its chunk");
        recent.use(run.distance);
        for (const uint32_t end = at + run.length; at < end; ++at) {
            bytes[at] = bytes[at - run.distance];
        }
    }
}

} // namespace sp::supercompress
