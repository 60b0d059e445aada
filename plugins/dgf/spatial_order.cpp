#include "spatial_order.hpp"

#include "lanes.hpp"

#include <array>
#include <utility>
#include <vector>

namespace sp::dgf {

namespace {

constexpr uint32_t cell_bits = 10;
constexpr uint32_t digit_bits = 10;
constexpr uint32_t digit_values = 1 << digit_bits;
constexpr size_t grain = 1 << 16;

/// Two levels of the curve at a time, after Hamilton's "Compact Hilbert Indices" (2006). A state is a cube's
/// entry corner and direction. An entry, at the state times 64 plus two bits each of z, y and x, holds the
/// next state times 64 plus six bits of the index.
constexpr auto hilbert_table = [] {
    const auto gray = [](uint32_t n) { return n ^ n >> 1; };
    const auto rotate_right = [](uint32_t bits, uint32_t by) { return (bits | bits << 3) >> by % 3 & 7; };
    std::array<uint16_t, 24 * 64> table{};
    for (uint32_t at = 0; at < table.size(); ++at) {
        uint32_t entry = at / 64 % 8;
        uint32_t direction = at / 64 / 8;
        uint32_t index = 0;
        for (const uint32_t level : {1, 0}) {
            const uint32_t corner = (at >> level & 1) | (at >> (level + 1) & 2) | (at >> (level + 2) & 4);
            const uint32_t code = rotate_right(corner ^ entry, direction + 1);
            const uint32_t step = code ^ code >> 1 ^ code >> 2;
            index = index << 3 | step;
            entry ^= rotate_right(step == 0 ? 0 : gray((step - 1) & ~1U), 3 - (direction + 1) % 3);
            direction = (direction + (step == 0 ? 0 : std::countr_one(step % 2 ? step : step - 1)) + 1) % 3;
        }
        table[at] = static_cast<uint16_t>((direction * 8 + entry) * 64 + index);
    }
    return table;
}();

/// An axis's bits in pairs, six bits apart.
constexpr auto spread_table = [] {
    std::array<uint32_t, 1 << cell_bits> table{};
    for (uint32_t value = 0; value < table.size(); ++value) {
        for (uint32_t pair = 0; pair < cell_bits / 2; ++pair) {
            table[value] |= (value >> 2 * pair & 3) << 6 * pair;
        }
    }
    return table;
}();

uint32_t hilbert_index(glm::ivec3 cell) {
    const uint32_t pairs = spread_table[cell.x] | spread_table[cell.y] << 2 | spread_table[cell.z] << 4;
    uint32_t next = 0;
    uint32_t index = 0;
    for (int shift = 3 * cell_bits - 6; shift >= 0; shift -= 6) {
        next = hilbert_table[(next & ~63U) | (pairs >> shift & 63)];
        index |= (next & 63) << shift;
    }
    return index;
}

/// One stable pass of a radix sort, on the digit at `shift`.
void sort_by_digit(std::span<const uint64_t> from, std::span<uint64_t> to, uint32_t shift) {
    std::vector<std::array<uint32_t, digit_values>> places((from.size() + grain - 1) / grain);
    parallel_for(from.size(), grain, [&](size_t begin, size_t end) {
        auto& counts = places[begin / grain];
        for (const uint64_t item : from.subspan(begin, end - begin)) {
            ++counts[item >> shift & (digit_values - 1)];
        }
    });
    uint32_t next = 0;
    for (uint32_t digit = 0; digit < digit_values; ++digit) {
        for (auto& counts : places) {
            next += std::exchange(counts[digit], next);
        }
    }
    parallel_for(from.size(), grain, [&](size_t begin, size_t end) {
        auto& place = places[begin / grain];
        for (const uint64_t item : from.subspan(begin, end - begin)) {
            to[place[item >> shift & (digit_values - 1)]++] = item;
        }
    });
}

/// Each triangle's index along the curve, above its number.
Array<uint64_t> sorted_keys(const Mesh& mesh, const Box& box) {
    // Quarters, so that no sum overflows.
    const glm::vec3 size = box.max * 0.25F - box.min * 0.25F;
    const float scale = (1 << cell_bits) / 3.0F / std::max({size.x, size.y, size.z, 1e-30F});
    const Floats corner = to_lanes(box.min * 0.75F);
    Array<uint64_t> keys(mesh.triangles.size());
    parallel_for(keys.size(), grain, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const glm::uvec3 t = mesh.triangles[i];
            const auto quarter = [&](uint32_t vertex) {
                return to_lanes(mesh.positions[vertex]) * hn::Set(df, 0.25F);
            };
            const Floats place = (quarter(t.x) + quarter(t.y) + quarter(t.z) - corner) * hn::Set(df, scale);
            const Floats cell = hn::Clamp(place, hn::Zero(df), hn::Set(df, (1 << cell_bits) - 1));
            keys[i] = uint64_t{hilbert_index(to_ivec3(hn::ConvertInRangeTo(di, cell)))} << 32 | i;
        }
    });
    if (keys.size() < 64) {
        std::sort(keys.begin(), keys.end());
        return keys;
    }
    Array<uint64_t> spare(keys.size());
    for (uint32_t shift = 32; shift < 32 + 3 * cell_bits; shift += digit_bits) {
        sort_by_digit(keys, spare, shift);
        std::swap(keys, spare);
    }
    return keys;
}

} // namespace

Array<uint32_t> spatial_order(const Mesh& mesh, const Box& box) {
    const Array<uint64_t> keys = sorted_keys(mesh, box);
    const Array<uint32_t> order(keys.size());
    parallel_for(keys.size(), grain, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            order[i] = static_cast<uint32_t>(keys[i]);
        }
    });
    return order;
}

} // namespace sp::dgf
