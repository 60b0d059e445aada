// The other half of the SDK's supercompress/entropy.hpp.
#pragma once

#include <scenepress/supercompress/entropy.hpp>

#include <cassert>
#include <cmath>
#include <ranges>
#include <vector>

namespace sp::supercompress {

using Bytes = std::vector<std::byte>;

/// Within 0.09 of the logarithm of a positive number.
inline float rough_log2(float value) {
    return static_cast<float>(std::bit_cast<int32_t>(value)) * 0x1p-23F - 127;
}

/// In bits.
inline float cost_of(const Distribution& distribution, uint32_t symbol) {
    return Distribution::bits - rough_log2(static_cast<float>(distribution.frequency(symbol)));
}

/// Gathers ranges, since rANS must encode the last one first.
class Encoder {
public:
    static constexpr bool is_encoder = true;

    uint32_t symbol(Distribution& distribution, uint32_t symbol) {
        static constexpr Extras no_extras{};
        return symbol_and_bits(distribution, no_extras, {0, symbol}).length;
    }

    uint32_t bits(uint32_t count, uint32_t value) {
        value &= (1U << count) - 1;
        ranges_.push_back({value, 1, static_cast<uint16_t>(count)});
        return value;
    }

    Number symbol_and_bits(Distribution& distribution, const Extras& extras, Number both) {
        const uint32_t symbol = both.length;
        assert(symbol < Distribution::symbols);
        both.value &= extras[symbol].mask;
        ranges_.push_back({both.value << Distribution::bits | distribution.start(symbol),
                           static_cast<uint16_t>(distribution.frequency(symbol)), extras[symbol].all_bits});
        distribution.learn(symbol);
        return both;
    }

    /// Appends the coded bytes, and is ready for more.
    void finish(Bytes& out) {
        std::vector<uint32_t> words; // from the last back
        uint64_t state = lowest_state;
        uint64_t other = lowest_state;
        for (const Range& range : ranges_ | std::views::reverse) {
            std::swap(state, other);
            if (state >> (63 - range.bits) >= range.frequency) {
                words.push_back(static_cast<uint32_t>(state));
                state >>= 32;
            }
            state = (state / range.frequency << range.bits) + state % range.frequency + range.start;
        }
        for (const uint64_t first : {other, state}) {
            words.insert(words.end(), {static_cast<uint32_t>(first), static_cast<uint32_t>(first >> 32)});
        }
        std::ranges::reverse(words);
        const auto bytes = std::as_bytes(std::span(words));
        out.insert(out.end(), bytes.begin(), bytes.end());
        ranges_.clear();
    }

private:
    struct Range {
        uint32_t start;
        uint16_t frequency;
        uint16_t bits; ///< of the whole that it is a share of
    };

    std::vector<Range> ranges_;
};

} // namespace sp::supercompress
