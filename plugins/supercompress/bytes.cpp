#include "bytes.hpp"

#include <scenepress/supercompress/byte_model.hpp>

namespace sp::supercompress {
namespace {

uint32_t usable_stride(size_t stride) {
    return stride >= 1 && stride <= max_byte_stride ? static_cast<uint32_t>(stride) : 1;
}

/// For each place, about the bits that the bytes before it take as literals.
std::vector<double> literal_costs(std::span<const uint8_t> bytes, uint32_t stride) {
    std::vector<uint32_t> counts(256 * 256);
    std::array<uint32_t, 256> totals{};
    const auto for_each_literal = [&](const auto& visit) {
        for (uint32_t at = 0, column = 0; at < bytes.size();
             ++at, column = column + 1 < stride ? column + 1 : 0) {
            const uint32_t context = literal_context(stride, column, at > 0 ? bytes[at - 1] : 0);
            visit(at, counts[256 * context + bytes[at]], totals[context]);
        }
    };
    for_each_literal([](uint32_t, uint32_t& count, uint32_t& total) { ++count, ++total; });
    std::vector<double> costs(bytes.size() + 1);
    for_each_literal([&](uint32_t at, uint32_t count, uint32_t total) {
        costs[at + 1] = costs[at] + rough_log2(static_cast<float>(total + 16) / static_cast<float>(count));
    });
    return costs;
}

/// Tries each filter on the chunk's start.
ChunkHeader choose_filter(std::span<const uint8_t> bytes, uint32_t stride) {
    std::vector<uint8_t> sample(std::min<size_t>(bytes.size(), 1U << 16));
    ChunkHeader best;
    double least = HUGE_VAL;
    for (uint32_t word_size = 1; word_size <= 4 && stride % word_size == 0; word_size *= 2) {
        for (const uint32_t has_differences : {0, 1}) {
            const ChunkHeader header{static_cast<uint32_t>(sample.size()), stride, word_size,
                                     has_differences};
            filter<false>(header, bytes.data(), sample.data());
            if (const double bits = literal_costs(sample, stride).back(); bits < least) {
                least = bits;
                best = header;
            }
        }
    }
    best.decoded_size = static_cast<uint32_t>(bytes.size());
    return best;
}

/// Cuts bytes into runs with chains of equal hashes, and puts a copy off where the next byte has a better
/// one.
class Parser {
public:
    Parser(std::span<const uint8_t> bytes, uint32_t stride)
        : bytes_(bytes), costs_(literal_costs(bytes, stride)), heads_(std::bit_ceil(bytes.size() / 4 + 2)),
          earlier_(bytes.size()) {}

    std::vector<Run> parse() {
        std::vector<Run> runs(1);
        for (uint32_t at = 0; at < bytes_.size();) {
            Copy copy = best_copy(at);
            for (Copy later; copy.length > 0 && (later = best_copy(at + 1)).gain > copy.gain; copy = later) {
                ++at, ++runs.back().literals;
            }
            if (copy.length == 0) {
                ++at, ++runs.back().literals;
                continue;
            }
            runs.back().length = copy.length;
            runs.back().distance = copy.distance;
            runs.emplace_back();
            recent_.use(copy.distance);
            at += copy.length;
        }
        return runs;
    }

private:
    static constexpr uint32_t hashed_bytes = 6;
    static constexpr uint32_t tries = 12;
    static constexpr uint32_t long_enough = 256;

    struct Copy {
        uint32_t length = 0;
        uint32_t distance = 0;
        double gain = 0; ///< in bits, over literals
    };

    uint32_t& head(uint32_t at) {
        uint64_t word = 0;
        std::memcpy(&word, &bytes_[at], hashed_bytes);
        return heads_[word * 0x9e3779b97f4a7c15 >> 40 & (heads_.size() - 1)];
    }

    Copy best_copy(uint32_t at) {
        Copy best;
        if (at + hashed_bytes > bytes_.size()) {
            return best;
        }
        for (; entered_ < at; ++entered_) {
            earlier_[entered_] = std::exchange(head(entered_), entered_ + 1);
        }
        const auto consider = [&](uint32_t distance, uint32_t bits) {
            const auto rest = bytes_.subspan(at);
            const uint8_t* from = rest.data() - distance;
            if (best.length == rest.size() || rest[best.length] != from[best.length]) {
                return;
            }
            const auto length =
                static_cast<uint32_t>(std::mismatch(rest.begin(), rest.end(), from).first - rest.begin());
            const double gain = costs_[at + length] - costs_[at] + length * 0.25 - bits;
            best = length >= shortest_copy && gain > best.gain ? Copy{length, distance, gain} : best;
        };
        for (const uint32_t distance : recent_.distances) {
            if (distance <= at) {
                consider(distance, 8);
            }
        }
        uint32_t after = head(at); // one past a place, or 0
        for (uint32_t i = 0; i < tries && after != 0 && best.length < long_enough;
             ++i, after = earlier_[after - 1]) {
            consider(at + 1 - after, 10 + std::bit_width(at + 1 - after));
        }
        return best;
    }

    std::span<const uint8_t> bytes_;
    std::vector<double> costs_;
    std::vector<uint32_t> heads_;
    std::vector<uint32_t> earlier_;
    uint32_t entered_ = 0;
    RecentDistances recent_;
};

} // namespace

size_t chunk_size_for(size_t stride) {
    return max_chunk_size - max_chunk_size % usable_stride(stride);
}

Bytes encode_chunk(ByteSpan bytes, size_t stride) {
    assert(!bytes.empty() && bytes.size() <= max_chunk_size);
    const std::span plain(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    ChunkHeader header = choose_filter(plain, usable_stride(stride));
    std::vector<uint8_t> filtered(bytes.size());
    filter<false>(header, plain.data(), filtered.data());
    Encoder encoder;
    code_chunk(encoder, header.stride, Parser(filtered, header.stride).parse(), filtered);
    Bytes symbols;
    encoder.finish(symbols);
    pad_for(bytes.size(), symbols);
    header.size = symbols.size() < bytes.size() ? static_cast<uint32_t>(symbols.size()) : 0;

    Bytes out;
    FrameWriter frames(out);
    frame(frames, header);
    frames.append(header.size > 0 ? symbols : bytes);
    return out;
}

} // namespace sp::supercompress
