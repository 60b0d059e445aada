#include "encode.hpp"

#include "../common/parallel.hpp"
#include "../common/words.hpp"

#include <glm/common.hpp>

#include <cmath>

namespace half_uv {
namespace {

using namespace common;

float steps(float value, float steps_per_unit) {
    return std::rint(value * steps_per_unit);
}

float larger(glm::vec2 pair) {
    return std::max(pair.x, pair.y);
}

/// The size of the nearest half, with ties to even. Adding a number whose last bit is a half's step rounds to
/// it.
float half_size(float value) {
    const float power = std::bit_cast<float>(std::bit_cast<uint32_t>(value) & 0x7f800000);
    const float rounder = std::max(power, 0x1p-14f) * 0x1p13f;
    return std::abs(value) + rounder - rounder;
}

float half_error(float value) {
    return std::abs(half_size(value) - std::abs(value));
}

uint32_t half_bits(float value) {
    const float size = half_size(value);
    const uint32_t bits = size < 0x1p-14f ? static_cast<uint32_t>(size * 0x1p24f)
                                          : (std::bit_cast<uint32_t>(size) >> 13) - (112 << 10);
    return value < 0 && bits ? bits | 0x8000 : bits;
}

/// For each component, the bits that are set in any value's number of steps. Stops once it has the lowest.
glm::ivec2 bits_in_use(std::span<const glm::vec2> uvs, float steps_per_unit) {
    const auto scan = [&](size_t begin, size_t end) {
        glm::ivec2 bits(0);
        for (size_t i = begin; i < end && (bits.x & bits.y & 1) == 0; ++i) {
            bits |= glm::ivec2(steps(uvs[i].x, steps_per_unit), steps(uvs[i].y, steps_per_unit));
        }
        return bits;
    };
    return reduce_ranges(uvs.size(), scan, std::bit_or<>());
}

} // namespace

int step_exponent(double max_error) {
    return std::clamp(std::ilogb(max_error * 2), sp::GridAxis::min_exponent, 0);
}

Encoder::Encoder(std::span<const glm::vec2> uvs) : uvs_(uvs) {
    const auto ranges = map_ranges(uvs.size(), [&](size_t begin, size_t end) {
        glm::vec2 low = uvs[begin];
        glm::vec2 high = low;
        uint32_t largest_bits = 0;
        for (const glm::vec2 uv : uvs.subspan(begin, end - begin)) {
            low = glm::min(low, uv);
            high = glm::max(high, uv);
            largest_bits = std::max(
                {largest_bits, std::bit_cast<uint32_t>(uv.x) << 1, std::bit_cast<uint32_t>(uv.y) << 1});
        }
        return Range{low, high, std::isfinite(std::bit_cast<float>(largest_bits >> 1))};
    });
    range_ = ranges.empty() ? Range() : ranges.front();
    for (const Range& range : ranges) {
        range_ = {glm::min(range_.low, range.low), glm::max(range_.high, range.high),
                  range_.finite && range.finite};
    }
}

float Encoder::largest() const {
    return larger(glm::max(-range_.low, range_.high));
}

bool Encoder::fits_half() const {
    return range_.finite && largest() <= 65504;
}

std::optional<Encoded> Encoder::half() const {
    if (!fits_half()) {
        return std::nullopt;
    }
    const sp::Array<uint32_t> words(uvs_.size());
    const auto encode = [&](size_t begin, size_t end) {
        float error = 0;
        for (size_t i = begin; i < end; ++i) {
            words[i] = half_bits(uvs_[i].x) | half_bits(uvs_[i].y) << 16;
            error = std::max({error, half_error(uvs_[i].x), half_error(uvs_[i].y)});
        }
        return error;
    };
    // A power of two is exact, so what counts is the range below it.
    const int exponent = std::ilogb(std::max(std::nextafter(largest(), 0.0f), 0x1p-14f));
    return Encoded{SP_HALF,
                   {{2}},
                   words.buffer(),
                   reduce_ranges(uvs_.size(), encode, std::ranges::max),
                   std::ldexp(1.0, exponent - 11)};
}

bool Encoder::half_meets(double max_error) const {
    const auto misses = [&](glm::vec2 uv) {
        return !(half_error(uv.x) <= max_error && half_error(uv.y) <= max_error);
    };
    return reduce_ranges(uvs_.size(), [&](size_t begin, size_t end) -> int {
               return std::ranges::any_of(uvs_.subspan(begin, end - begin), misses);
           }) == 0;
}

bool Encoder::fits_fixed() const {
    const float steps_per_unit = std::ldexp(1.0f, -sp::fixed_exponent);
    return range_.finite && steps(larger(-range_.low), steps_per_unit) <= -INT16_MIN &&
           steps(larger(range_.high), steps_per_unit) <= INT16_MAX;
}

std::optional<Encoded> Encoder::fixed() const {
    constexpr sp::GridAxis axis{16, 0, sp::fixed_exponent};
    return fits_fixed() ? std::optional(on_grid(SP_FIXED, {{2}}, {2, {axis, axis}})) : std::nullopt;
}

std::optional<sp::GridParams> Encoder::plan_grid(int exponent) const {
    const float steps_per_unit = std::ldexp(1.0f, -exponent);
    if (!range_.finite || largest() * steps_per_unit >= 0x1p31f) {
        return std::nullopt;
    }
    // Values such as the corners of a card lie on a coarser grid already, which costs nothing to use.
    const glm::ivec2 bits = bits_in_use(uvs_, steps_per_unit);
    sp::GridParams grid{2};
    for (int c = 0; c < 2; ++c) {
        const int spare = bits[c] ? std::countr_zero(static_cast<uint32_t>(bits[c])) : 0;
        const int32_t low = static_cast<int32_t>(steps(range_.low[c], steps_per_unit)) >> spare;
        const int32_t high = static_cast<int32_t>(steps(range_.high[c], steps_per_unit)) >> spare;
        const uint32_t span = static_cast<uint32_t>(high) - static_cast<uint32_t>(low);
        grid.axes[c] = {static_cast<uint32_t>(std::bit_width(span | 1)), low, exponent + spare};
    }
    return grid;
}

Encoded Encoder::on_grid(const char* type, const sp_params& params, const sp::GridParams& grid) const {
    const sp::GridAxis u = grid.axes[0];
    const sp::GridAxis v = grid.axes[1];
    const glm::vec2 step(std::ldexp(1.0f, u.exponent), std::ldexp(1.0f, v.exponent));
    const sp::Array<std::byte> words(uvs_.size() * grid.stride());
    const auto field = [](float count, sp::GridAxis axis) {
        return (static_cast<uint32_t>(static_cast<int32_t>(count)) - axis.origin) &
               ((uint64_t{1} << axis.width) - 1);
    };
    const auto encode = [&](size_t begin, size_t end) {
        float error = 0;
        write_words(words, grid.stride(), begin, end, [=, &error, uvs = uvs_, scale = 1.0f / step](size_t i) {
            const glm::vec2 count(steps(uvs[i].x, scale.x), steps(uvs[i].y, scale.y));
            error = std::max(error, larger(glm::abs(count * step - uvs[i])));
            return field(count.x, u) | field(count.y, v) << u.width;
        });
        return error;
    };
    return {type, params, words.buffer(), reduce_ranges(uvs_.size(), encode, std::ranges::max),
            larger(step) / 2};
}

std::optional<Encoded> Encoder::smallest(double max_error, size_t max_stride) const {
    const auto grid = plan_grid(step_exponent(max_error));
    const size_t stride = grid ? grid->stride() : SIZE_MAX;
    const auto has_fixed_step = [&](int c) { return grid->axes[c].exponent == sp::fixed_exponent; };
    std::optional<Encoded> result;
    if (stride > 4 && max_stride >= 4 && half_meets(max_error)) {
        result = half();
    } else if (stride <= max_stride) {
        const bool is_fixed = stride == 4 && has_fixed_step(0) && has_fixed_step(1) && fits_fixed();
        result = is_fixed ? fixed() : on_grid(SP_GRID, grid->params(), *grid);
    }
    if (result) {
        result->bound = std::min(result->bound, max_error);
    }
    return result;
}

} // namespace half_uv
