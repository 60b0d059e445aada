// Writes a compact record up to its attributes. It is safe for any finite positions, and keeps them exactly.
#pragma once

#include "compact.hpp"
#include "culling_word.hpp"
#include "rows_writer.hpp"
#include "strip_reader.hpp"
#include "strip_writer.hpp"

namespace sp::compact {

/// Room for what `write_geometry` writes, and for what a BitWriter clears after it.
inline constexpr size_t max_geometry_size = 1280;

/// x, y and z of each vertex. None is -0.
using Positions = std::array<rows::Column<float>, 3>;

namespace writing {

using namespace glsl;

/// The box of a cluster, on the coarsest grid that holds its vertices.
struct Frame {
    int exponent = 0;
    glm::vec3 anchor{0};
    glm::uvec3 ranges{0};
    uint32_t extent_bits = 0;
};

struct Axis {
    float low;
    float high;
    int exponent; ///< of the lowest bit that is set in any coordinate
};

inline Axis survey(const rows::Column<float>& values, uint32_t count) {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::Full128<float> df;
    const hn::Full128<int32_t> di;
    const auto first = hn::Set(df, values[0]);
    auto low = first;
    auto high = first;
    auto lowest = hn::Set(di, INT16_MAX);
    for (uint32_t v = 0; v < count; v += 4) {
        const auto value = hn::IfThenElse(hn::FirstN(df, count - v), hn::LoadU(df, &values[v]), first);
        const auto bits = hn::BitCast(di, hn::Abs(value));
        const auto digits = hn::Or(bits, hn::Set(di, 1 << 23));
        const auto last_digit = hn::BitCast(di, hn::ConvertTo(df, hn::And(digits, hn::Neg(digits))));
        const auto exponent = hn::ShiftRight<23>(bits) + hn::ShiftRight<23>(last_digit);
        low = hn::Min(low, value);
        high = hn::Max(high, value);
        lowest = hn::IfThenElse(bits == hn::Zero(di), lowest, hn::Min(lowest, exponent));
    }
    return {hn::ReduceMin(df, low), hn::ReduceMax(df, high), hn::ReduceMin(di, lowest) - 127 - 150};
}

inline Frame frame_of(const Positions& positions, uint32_t count) {
    // A GPU may flush what is smaller, and 2^24 steps must not overflow.
    constexpr int min_exponent = -126;
    constexpr int max_exponent = 103;
    const auto bits_of = [](double size) {
        return static_cast<int>(std::bit_cast<uint64_t>(size) >> 52) - 1022;
    };
    std::array<Axis, 3> axes;
    glm::dvec3 sizes;
    int exponent = max_exponent;
    for (int a = 0; a < 3; ++a) {
        axes[a] = survey(positions[a], count);
        sizes[a] = double{axes[a].high} - axes[a].low;
        exponent = sizes[a] > 0 ? std::min(exponent, axes[a].exponent) : exponent;
    }
    Frame frame{std::max({exponent, min_exponent, bits_of(std::max({sizes.x, sizes.y, sizes.z})) - 63})};
    glm::uvec3 sixteenths;
    for (int a = 0; a < 3; ++a) {
        const bool is_on_grid = axes[a].exponent >= (sizes[a] > 0 ? frame.exponent : min_exponent);
        const int range =
            std::max<int>(bits_of(sizes[a]) - frame.exponent, is_on_grid ? 0 : sp_compact_widest_offset + 1);
        frame.anchor[a] = axes[a].low;
        frame.ranges[a] = range;
        sixteenths[a] = static_cast<uint32_t>(
            sizes[a] * std::bit_cast<double>(uint64_t(1023 + 4 - range - frame.exponent) << 52));
    }
    frame.extent_bits = culling::extent_bits(sixteenths, glm::uvec3(4));
    return frame;
}

} // namespace writing

/// Starts a record at `out`, which is new and writes to `record`. Sets the cluster's counts, grid and
/// triangles, as a packed::RecordWriter needs them.
inline void write_geometry(const strip::Strip& strip, const Positions& positions, uint32_t* record,
                           BitWriter& out, sp_cluster& cluster) {
    using namespace writing;
    const uint32_t count = strip.vertex_count;
    const Frame frame = frame_of(positions, count);
    const glm::uvec4 widths = sp_compact_widths(frame.ranges);
    const bool has_floats = sp_compact_widest(frame.ranges) > sp_compact_widest_offset;
    const uint32_t grid_shift = has_floats ? 0 : sp_compact_grid_shift(frame.ranges);
    const uint32_t grid_mask = has_floats ? 0 : UINT16_MAX;
    const auto to_steps = std::bit_cast<float>((127 - frame.exponent) << 23);

    rows::Rows rows(count);
    std::array<rows::Column<float>, 3> steps;
    for (int a = 0; a < 3; ++a) {
        rows::Column<uint32_t> offsets;
        if (widths[a] == 32) {
            std::memcpy(offsets.data(), positions[a].data(), count * sizeof(float));
        } else {
            for (uint32_t v = 0; v < count; ++v) {
                steps[a][v] = (positions[a][v] - frame.anchor[a]) * to_steps;
                offsets[v] = static_cast<int32_t>(steps[a][v]);
            }
        }
        for (uint32_t v = 0; v < count; ++v) {
            cluster.grid[a][v] = static_cast<uint16_t>(offsets[v] >> grid_shift & grid_mask);
        }
        rows.add(offsets, widths[a]);
    }
    // Without a restart there is hardly a seam.
    const bool has_repeats =
        strip.restarts() > 1 && rows.find_repeats(count * rows.width() - std::min(count, rows.width()));

    for (uint32_t word = 0; word < sp_compact_header_bits / 32; ++word) {
        out.put(0, 32);
    }
    rows.write(out);
    out.pad_to_byte();
    const auto reuse_byte = static_cast<uint32_t>(out.size() / 8);
    const uint32_t top_byte = reuse_byte + (strip.reuse_bits() + strip.back_bits() + 7) / 8;
    strip::write(strip, out, size_t{top_byte} * 8);
    record[0] = (strip.triangle_count - 1) | (strip.reuse_width - 3) << 7 |
                (has_repeats ? sp_compact_has_repeats : 0) | reuse_byte << 10 | top_byte << 21;
    record[1] = (frame.exponent + 127) | frame.ranges.x << 8 | frame.ranges.y << 14 | frame.ranges.z << 20 |
                (count - 1) << 26;
    std::memcpy(record + 2, &frame.anchor, sizeof(frame.anchor));

    cluster.header = {count, strip.triangle_count, top_byte};
    strip::read_triangles(sp_compact_strip(record), cluster.triangles);
    culling::EdgePairs edges;
    const auto corner = [&](uint8_t v) { return glm::vec3(steps[0][v], steps[1][v], steps[2][v]); };
    for (uint32_t t = 0; t < strip.triangle_count && !has_floats; ++t) {
        edges.add(corner(cluster.triangles[t][0]), corner(cluster.triangles[t][1]),
                  corner(cluster.triangles[t][2]));
    }
    record[5] = frame.extent_bits | (has_floats ? 0 : culling::cone_bits(edges));
}

} // namespace sp::compact
