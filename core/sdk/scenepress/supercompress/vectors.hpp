// Four lanes of floats or integers, as GCC and Clang have them for any processor. Each operation is rounded
// as IEEE 754 says, so a prediction is the same on every machine if it is compiled with -ffp-contract=off.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#ifdef __SSSE3__
#include <tmmintrin.h>
#endif

namespace sp::supercompress {

using Floats = float __attribute__((vector_size(16)));
using Ints = int32_t __attribute__((vector_size(16)));
using Words = uint32_t __attribute__((vector_size(16))); ///< for sums that may wrap

inline Floats to_floats(Words differences) {
    return __builtin_convertvector(std::bit_cast<Ints>(differences), Floats);
}

/// The nearest integers, with halves going to the even one. Anything that 32 bits cannot hold gives 2^31.
inline Words rounded(Floats v) {
#ifdef __SSSE3__
    return std::bit_cast<Words>(_mm_cvtps_epi32(v));
#else
    Words result;
    for (int i = 0; i < 4; ++i) {
        result[i] = std::abs(v[i]) < 0x1p31F ? static_cast<uint32_t>(std::lrint(v[i])) : 1U << 31;
    }
    return result;
#endif
}

/// Bit i is set where lane i is equal.
inline uint32_t equal_lanes(Words a, Words b) {
    const Ints equal = a == b;
#ifdef __SSSE3__
    return _mm_movemask_ps(std::bit_cast<__m128>(equal));
#else
    return (equal[0] & 1) | (equal[1] & 2) | (equal[2] & 4) | (equal[3] & 8);
#endif
}

inline bool is_zero(Words v) {
    return equal_lanes(v, Words{}) == 15;
}

/// Rearranges lanes in an order that is known only at run time.
class alignas(16) Shuffle {
public:
    static constexpr int zero = -1;

    constexpr Shuffle() = default;
    /// Takes for each lane the one that it is to get, or `zero`.
    constexpr explicit Shuffle(const std::array<int, 4>& lanes) {
        for (int i = 0; i < 16; ++i) {
            bytes_[i] = static_cast<int8_t>(4 * lanes[i / 4] + i % 4);
        }
    }

    template <class Vector>
    Vector operator()(Vector v) const {
#ifdef __SSSE3__
        return std::bit_cast<Vector>(
            _mm_shuffle_epi8(std::bit_cast<__m128i>(v), std::bit_cast<__m128i>(bytes_)));
#else
        Vector result;
        for (int i = 0; i < 4; ++i) {
            result[i] = bytes_[4 * i] < 0 ? 0 : v[bytes_[4 * i] / 4];
        }
        return result;
#endif
    }

private:
    std::array<int8_t, 16> bytes_{};
};

/// Of signed lanes, towards zero.
inline Words halved(Words v) {
    return std::bit_cast<Words>(std::bit_cast<Ints>(v) / 2);
}

inline Floats absolute(Floats v) {
    return std::bit_cast<Floats>(std::bit_cast<Words>(v) & 0x7fffffffU);
}

/// Of the first three lanes, as is `cross`.
inline float dot(Floats a, Floats b) {
    const Floats products = a * b;
    return products[0] + products[1] + products[2];
}

inline Floats cross(Floats a, Floats b) {
    const auto turn = [](Floats v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); };
    return turn(a * turn(b) - turn(a) * b);
}

/// Added to a divisor that may be zero. It is far below the area of any triangle on a grid.
inline constexpr float tiny = 0x1p-60F;

/// For exponents from -126 to 127.
inline float power_of_two(int exponent) {
    return std::bit_cast<float>(static_cast<uint32_t>(exponent + 127) << 23);
}

} // namespace sp::supercompress
