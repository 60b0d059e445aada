// Adaptive distributions over 16 symbols, and their decoder: two interleaved states of rANS, after Duda,
// "Asymmetric numeral systems" (2013), and Giesen, "Interleaved entropy coders" (2014).
//
// The models are written once, for a Coder that is either this decoder or the encoder. Each call takes what
// is to be encoded, which the decoder ignores, and returns what was coded.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace sp::supercompress {

[[noreturn, gnu::noinline]] inline void refuse(const char* why) {
    throw std::runtime_error(why);
}

inline void require(bool condition, const char* otherwise) {
    if (!condition) [[unlikely]] {
        refuse(otherwise);
    }
}

class alignas(16) Distribution {
public:
    static constexpr uint32_t symbols = 16;
    static constexpr uint32_t bits = 15;
    using Weights = std::array<uint32_t, symbols>;

    /// The first `count` symbols are equally likely.
    constexpr explicit Distribution(uint32_t count = symbols) {
        Weights weights{};
        std::fill_n(weights.begin(), count, 1);
        *this = Distribution(weights, 0);
    }

    /// `trust` is how many symbols' worth of evidence the weights stand for.
    constexpr Distribution(const Weights& weights, uint16_t trust)
        : step_{static_cast<uint16_t>(std::bit_width(trust + 3U)), trust} {
        uint64_t total = 0;
        for (const uint32_t weight : weights) {
            total += weight;
        }
        uint64_t below = 0;
        for (uint32_t i = 0; i < symbols; below += weights[i++]) {
            starts_[i] = static_cast<uint16_t>(i + below * movable / total);
        }
        starts_[symbols] = 1U << bits;
    }

    uint32_t start(size_t symbol) const { return starts_[symbol]; }
    uint32_t frequency(size_t symbol) const { return starts_[symbol + 1] - starts_[symbol]; }

    /// The symbol whose range holds `slot`.
    uint32_t find(uint32_t slot) const {
#ifdef __SSE2__
        const __m128i slots = _mm_set1_epi16(static_cast<int16_t>(slot));
        const auto above = [&](size_t half) {
            return _mm_cmpgt_epi16(std::bit_cast<__m128i>(load(starts_.data(), half)), slots);
        };
        const auto mask = static_cast<uint32_t>(_mm_movemask_epi8(_mm_packs_epi16(above(0), above(1))));
        return symbols - 1 - std::popcount(mask);
#else
        return std::count_if(&starts_[1], &starts_[symbols], [&](uint32_t start) { return start <= slot; });
#endif
    }

    /// Moves towards the symbol: quickly at first, and then ever more slowly. No frequency falls below 1.
    void learn(uint32_t symbol) {
        static constexpr auto targets = [] {
            std::array<std::array<uint16_t, symbols>, symbols> all{};
            for (uint32_t i = 0; i < symbols * symbols; ++i) {
                all[i / symbols][i % symbols] = i % symbols + (i % symbols > i / symbols ? movable : 0);
            }
            return all;
        }();
        static constexpr auto steps = [] {
            std::array<Step, settled + 1> all{};
            for (uint32_t seen = 0; seen <= settled; ++seen) {
                all[seen] = {static_cast<uint16_t>(std::bit_width(seen + 3)),
                             static_cast<uint16_t>(std::min(seen + 1, settled))};
            }
            return all;
        }();
        const int rate = step_.rate;
        step_ = steps[step_.seen];
        for (size_t half = 0; half < 2; ++half) {
            Lanes lanes = load(starts_.data(), half);
            lanes += (load(targets[symbol].data(), half) - lanes) >> rate;
            std::memcpy(&starts_[8 * half], &lanes, sizeof(lanes));
        }
    }

private:
    struct Step {
        uint16_t rate; ///< it moves by 2 to the minus this of the way
        uint16_t seen;
    };

    using Lanes = int16_t __attribute__((vector_size(16)));
    static constexpr uint32_t movable = (1U << bits) - symbols;
    static constexpr uint32_t settled = 64;

    static Lanes load(const uint16_t* numbers, size_t half) {
        Lanes lanes;
        std::memcpy(&lanes, numbers + 8 * half, sizeof(lanes));
        return lanes;
    }

    std::array<uint16_t, symbols + 1> starts_{};
    alignas(4) Step step_{};
};

/// Distributions that are chosen by a context, and all start alike.
template <size_t count>
struct Contexts : std::array<Distribution, count> {
    consteval explicit Contexts(const Distribution& first = Distribution()) { this->fill(first); }
};

/// A state stays from this up to 2^32 times this, and starts and ends at it.
inline constexpr uint64_t lowest_state = uint64_t{1} << 31;

/// A number is coded as its length in bits, with the bits below its top one as they are. This length stands
/// for all longer ones too.
inline constexpr uint32_t long_length = Distribution::symbols - 1;

struct Number {
    uint32_t value = 0;
    uint32_t length = 0; ///< at most `long_length`
};

/// The bits that follow a symbol as they are: at most 15.
struct Extra {
    uint32_t mask = 0;
    uint16_t all_bits = Distribution::bits; ///< with the symbol's own
    uint16_t top = 0;                       ///< the bit above them, in a number
};
using Extras = std::array<Extra, Distribution::symbols>;

inline uint32_t magnitude(uint32_t value) {
    return static_cast<int32_t>(value) < 0 ? -value : value;
}

/// Safe on any bytes, even ones that change. It throws where they end too early.
class Decoder {
public:
    static constexpr bool is_encoder = false;

    explicit Decoder(std::span<const std::byte> bytes) : next_(bytes.data()), end_(next_ + bytes.size()) {
        state_ = word();
        state_ = state_ << 32 | word();
        other_ = word();
        other_ = other_ << 32 | word();
    }

    [[gnu::always_inline]] uint32_t symbol(Distribution& distribution, uint32_t /*symbol*/) {
        const uint32_t found = distribution.find(slot());
        take(distribution, found, Distribution::bits);
        return found;
    }

    /// Up to 24 bits, all values of which are equally likely.
    [[gnu::always_inline]] uint32_t bits(uint32_t count, uint32_t /*value*/) {
        const auto value = static_cast<uint32_t>(state_) & ((1U << count) - 1);
        advance(state_ >> count);
        return value;
    }

    /// A symbol, and then as many bits as its Extra says.
    [[gnu::always_inline]] Number symbol_and_bits(Distribution& distribution, const Extras& extras,
                                                  Number /*both*/) {
        const uint32_t found = distribution.find(slot());
        const auto value = static_cast<uint32_t>(state_ >> Distribution::bits) & extras[found].mask;
        take(distribution, found, extras[found].all_bits);
        return {value, found};
    }

    /// Throws unless the symbols were exactly those that were encoded. Zeros may follow them.
    void finish() const {
        require(state_ == lowest_state && other_ == lowest_state &&
                    std::all_of(next_, end_, [](std::byte byte) { return byte == std::byte{0}; }),
                "the coded bytes are damaged");
    }

private:
    uint32_t slot() const { return static_cast<uint32_t>(state_) & ((1U << Distribution::bits) - 1); }

    [[gnu::always_inline]] uint32_t word() {
        uint32_t value = 0;
        require(end_ - next_ >= 4, "the coded bytes end too early");
        std::memcpy(&value, next_, sizeof(value));
        next_ += sizeof(value);
        return value;
    }

    [[gnu::always_inline]] void take(Distribution& distribution, uint32_t found, uint32_t all_bits) {
        advance(distribution.frequency(found) * (state_ >> all_bits) + slot() - distribution.start(found));
        distribution.learn(found);
    }

    [[gnu::always_inline]] void advance(uint64_t state) {
        if (state < lowest_state) {
            state = state << 32 | word();
        }
        state_ = other_;
        other_ = state;
    }

    uint64_t state_ = 0; // side by side, compilers would move the two states as one vector, which is slower
    const std::byte* next_;
    const std::byte* end_;
    uint64_t other_ = 0;
};

/// A decoder is copied for a loop, and back, so that its state can stay in registers.
template <class Coder>
using Held = std::conditional_t<Coder::is_encoder, Coder&, Coder>;

template <class Coder>
void put_back(Coder& coder, const Coder& held) {
    if constexpr (!Coder::is_encoder) {
        coder = held;
    }
}

/// Up to 32 bits.
template <class Coder>
[[gnu::always_inline]] inline uint32_t code_bits(Coder& coder, uint32_t count, uint32_t value) {
    const uint32_t low_count = std::min(count, 16U);
    const uint32_t low = coder.bits(low_count, value & 0xffff);
    return count > 16 ? low | coder.bits(count - 16, value >> 16) << 16 : low;
}

/// An unsigned number, or with `sign_bits` 1 a signed one, whose sign is the lowest of the further bits.
template <uint32_t sign_bits, class Coder>
[[gnu::always_inline]] inline Number code_number(Coder& coder, Distribution& lengths, uint32_t value) {
    static constexpr Extras extras = [] {
        Extras all;
        for (uint32_t length = 1; length < long_length; ++length) {
            const uint32_t count = length - 1 + sign_bits;
            all[length] = {(1U << count) - 1, static_cast<uint16_t>(Distribution::bits + count),
                           static_cast<uint16_t>(1U << (length - 1))};
        }
        return all;
    }();
    const uint32_t given = sign_bits ? magnitude(value) : value;
    const uint32_t given_length = std::bit_width(given);
    const uint32_t given_rest = (given - static_cast<uint32_t>(uint64_t{1} << given_length >> 1))
                                    << sign_bits |
                                (value >> 31 & sign_bits);
    auto [rest, symbol] =
        coder.symbol_and_bits(lengths, extras, {given_rest, std::min(given_length, long_length)});
    uint32_t top = extras[symbol].top;
    if (symbol == long_length) [[unlikely]] {
        const uint32_t length = std::min(long_length + coder.bits(5, given_length - long_length), 32U);
        rest = code_bits(coder, length - 1 + sign_bits, given_rest);
        top = 1U << (length - 1);
    }
    const uint32_t negative = -(rest & sign_bits);
    return {((top + (rest >> sign_bits)) ^ negative) - negative, symbol};
}

template <class Coder>
[[gnu::always_inline]] inline uint32_t code_unsigned(Coder& coder, Distribution& lengths, uint32_t value) {
    return code_number<0>(coder, lengths, value).value;
}

template <class Coder>
[[gnu::always_inline]] inline Number code_signed(Coder& coder, Distribution& lengths, uint32_t value) {
    return code_number<1>(coder, lengths, value);
}

/// One distribution of lengths for each length that is expected. Each starts with its peak there.
using LengthTable = std::array<Distribution, Distribution::symbols>;

inline constexpr LengthTable first_lengths = [] {
    LengthTable table;
    for (uint32_t expected = 0; expected < table.size(); ++expected) {
        Distribution::Weights weights{};
        for (uint32_t length = 0; length < weights.size(); ++length) {
            const uint32_t distance = length < expected ? expected - length : length - expected;
            weights[length] = 1024 / (2 + distance * distance) + (length == 0 ? 64 : 0);
        }
        table[expected] = Distribution(weights, 14);
    }
    return table;
}();

} // namespace sp::supercompress
