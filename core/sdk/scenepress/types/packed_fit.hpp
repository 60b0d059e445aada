// Fits planes to one field of a cluster's vertices, by least squares. It needs Highway's headers. Its vectors
// always have four lanes, so the result is the same on any processor.
#pragma once

#include "rows_writer.hpp"

#include <glm/mat3x3.hpp>
#include <hwy/highway.h>

#include <cmath>
#include <span>

namespace sp::packed {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::Full128<int32_t> di;
inline constexpr hn::Full128<float> df;
using Ints = hn::Vec<decltype(di)>;
using Floats = hn::Vec<decltype(df)>;
using rows::Column;

/// All bits set in the first `count` lanes, for a count from 1 to 64.
inline Ints first_lanes(uint32_t count) {
    static constexpr auto masks = [] {
        Column<int32_t> column{};
        std::fill_n(column.begin(), rows::max_rows, -1);
        return column;
    }();
    return hn::LoadU(di, &masks[rows::max_rows - count]);
}

/// The sum of each vector's lanes.
inline Floats sums_of(Floats a, Floats b, Floats c, Floats d) {
    const Floats ab = hn::ConcatEven(df, b, a) + hn::ConcatOdd(df, b, a);
    const Floats cd = hn::ConcatEven(df, d, c) + hn::ConcatOdd(df, d, c);
    return hn::ConcatEven(df, cd, ab) + hn::ConcatOdd(df, cd, ab);
}

/// A cluster's vertices in runs that each get a plane, and the part of the fit that all fields share.
class Groups {
public:
    struct Group {
        uint32_t begin;
        uint32_t end;
        /// From a field's sums, weighted by the places along x, y and z and then plain, to its slope.
        Floats solver[4];
    };

    /// Bit v - 1 of `starts` is set where vertex v starts a group.
    void divide(const sp_cluster& cluster, uint64_t starts) {
        vertex_count = cluster.header.vertex_count;
        Floats farthest = hn::Set(df, 1);
        uint32_t begin = 0;
        for (starts |= uint64_t{1} << (vertex_count - 1); starts != 0; starts &= starts - 1) {
            Group& group = groups_[count++];
            group.begin = begin;
            group.end = begin = std::countr_zero(starts) + 1;
            solve(cluster, group, farthest);
        }
        reach = hn::ReduceMax(df, farthest);
    }

    std::span<const Group> all() const { return std::span(groups_).first(count); }

    uint32_t vertex_count = 0;
    uint32_t count = 0;
    float reach = 1; ///< about the longest side of a group's box
    std::array<Column<int32_t>, 3> grid;
    std::array<Column<float>, 3> places; ///< each vertex's grid, less that of its group's first

private:
    void solve(const sp_cluster& cluster, Group& group, Floats& farthest) {
        const Floats zero = hn::Zero(df);
        Floats sums[3] = {zero, zero, zero};
        Floats squares[3] = {zero, zero, zero};
        Floats products[3] = {zero, zero, zero}; // xy, yz and zx
        const uint32_t end = group.end;
        const Ints first[3] = {hn::Set(di, cluster.grid[0][group.begin]),
                               hn::Set(di, cluster.grid[1][group.begin]),
                               hn::Set(di, cluster.grid[2][group.begin])};
        for (uint32_t v = group.begin; v < end; v += 4) {
            Floats p[3];
            for (int axis = 0; axis < 3; ++axis) {
                const Ints at = hn::PromoteTo(di, hn::LoadU(hn::Full64<uint16_t>(), &cluster.grid[axis][v]));
                p[axis] = hn::ConvertTo(df, (at - first[axis]) & first_lanes(end - v));
                hn::StoreU(at, di, &grid[axis][v]);
                hn::StoreU(p[axis], df, &places[axis][v]);
            }
            for (int axis = 0; axis < 3; ++axis) {
                sums[axis] += p[axis];
                squares[axis] += p[axis] * p[axis];
                products[axis] += p[axis] * p[(axis + 1) % 3];
                farthest = hn::Max(farthest, hn::Abs(p[axis]));
            }
        }
        const auto total = [&](const Floats(&v)[3]) {
            const Floats all = sums_of(v[0], v[1], v[2], zero);
            return glm::dvec3(hn::GetLane(all), hn::ExtractLane(all, 1), hn::ExtractLane(all, 2));
        };
        const glm::dvec3 sum = total(sums);
        const glm::dvec3 mean = sum * (1.0 / (end - group.begin));
        const glm::dvec3 p = total(products) - sum * glm::dvec3(mean.y, mean.z, mean.x);
        glm::dvec3 s = total(squares) - sum * mean;
        // Damping keeps the slope across a flat group small, where rounding noise would make it steep and
        // costly.
        s += (s.x + s.y + s.z) * 2e-5 + 1;
        // The inverse of the places' covariance.
        const glm::dvec3 own(s.y * s.z - p.y * p.y, s.x * s.z - p.z * p.z, s.x * s.y - p.x * p.x);
        const glm::dvec3 mixed(p.y * p.z - p.x * s.z, p.z * p.x - p.y * s.x, p.x * p.y - p.z * s.y);
        const double scale = 1 / std::max(s.x * own.x + p.x * mixed.x + p.z * mixed.z, 1.0);
        const glm::dmat3 inverse =
            glm::dmat3(own.x, mixed.x, mixed.z, mixed.x, own.y, mixed.y, mixed.z, mixed.y, own.z) * scale;
        const auto lanes = [](const glm::vec3& v) { return hn::Dup128VecFromValues(df, v.x, v.y, v.z, 0); };
        for (int axis = 0; axis < 3; ++axis) {
            group.solver[axis] = lanes(inverse[axis]);
        }
        group.solver[3] = lanes(inverse * -mean);
    }

    std::array<Group, rows::max_rows> groups_;
};

/// One field's planes, and what they leave.
struct Fit {
    uint32_t residue_width = 0;
    uint32_t slope_width = 0;
    uint32_t shift = 0;
    std::array<uint32_t, rows::max_rows> bases; ///< by group, as the slopes are
    std::array<glm::ivec4, rows::max_rows> slopes;
    Column<uint32_t> residues; ///< these and the bases have stray bits above their widths

    /// Without the bases.
    uint32_t bits(const Groups& groups) const {
        return residue_width * groups.vertex_count + 3 * slope_width * groups.count;
    }
};

/// Fits one field, whose values wrap around at its width.
class Fitter {
public:
    Fitter(const Groups& groups, const Column<uint32_t>& values, uint32_t width)
        : groups_(groups), values_(values), width_(width), unused_bits_(static_cast<int>(32 - width)) {}

    void fit_level(Fit& fit) const {
        fit.slope_width = fit.shift = 0;
        measure(fit, [&](uint32_t) { return [&](uint32_t v) { return load(v); }; });
    }

    /// Returns whether slopes take fewer bits than `level` does.
    bool fit_sloped(const Fit& level, Fit& fit) const {
        // Slopes of any use take some bits themselves.
        constexpr uint32_t fewest_slope_bits = 12;
        if (level.residue_width < 2 || level.bits(groups_) <= fewest_slope_bits * groups_.count) {
            return false;
        }
        fit_slopes(fit);
        return fit.bits(groups_) < level.bits(groups_);
    }

    void fit_slopes(Fit& fit) const {
        choose_slopes(fit);
        measure(fit, [&, shift = static_cast<int>(fit.shift)](uint32_t g) {
            return [&, shift, slope = hn::LoadU(di, &fit.slopes[g].x)](uint32_t v) {
                const auto at = [&](int axis) { return hn::LoadU(di, &groups_.grid[axis][v]); };
                const Ints rise = hn::Broadcast<0>(slope) * at(0) + hn::Broadcast<1>(slope) * at(1) +
                                  hn::Broadcast<2>(slope) * at(2);
                return load(v) - hn::ShiftRightSame(rise, shift);
            };
        });
    }

private:
    Ints load(uint32_t v) const { return hn::LoadU(di, reinterpret_cast<const int32_t*>(&values_[v])); }

    /// The shorter way round from `from`, since fields wrap. It is zero past the group's `end`.
    Ints distance(Ints from, Ints to, uint32_t v, uint32_t end) const {
        const Ints wrapped = hn::ShiftRightSame(hn::ShiftLeftSame(to - from, unused_bits_), unused_bits_);
        return wrapped & first_lanes(end - v);
    }

    /// Splits what slopes leave into bases and residues. `rest_of(group)(v)` gives it for four vertices.
    void measure(Fit& fit, const auto& rest_of) const {
        auto* residues = reinterpret_cast<int32_t*>(fit.residues.data());
        uint32_t ranges = 0;
        for (uint32_t g = 0; const Groups::Group& group : groups_.all()) {
            const uint32_t begin = group.begin;
            const uint32_t end = group.end;
            const auto rest = rest_of(g);
            const Ints first = hn::Broadcast<0>(rest(begin));
            Ints offsets[rows::max_rows / 4];
            Ints low = hn::Zero(di);
            Ints high = hn::Zero(di);
            for (uint32_t v = begin, i = 0; v < end; v += 4, ++i) {
                offsets[i] = distance(first, rest(v), v, end);
                low = hn::Min(low, offsets[i]);
                high = hn::Max(high, offsets[i]);
            }
            low = hn::MinOfLanes(di, low);
            ranges |= hn::GetLane(hn::MaxOfLanes(di, high) - low);
            fit.bases[g++] = hn::GetLane(first + low);
            for (uint32_t v = begin, i = 0; v < end; v += 4, ++i) {
                hn::StoreU(offsets[i] - low, di, residues + v);
            }
        }
        fit.residue_width = std::min<uint32_t>(std::bit_width(ranges), width_);
    }

    /// Returns a group's slope, and widens `spread` to the range of what it leaves.
    Floats exact_slope(const Groups::Group& group, Floats& spread) const {
        const Ints first = hn::Broadcast<0>(load(group.begin));
        const auto place = [&](int axis, uint32_t v) { return hn::LoadU(df, &groups_.places[axis][v]); };
        Floats offsets[rows::max_rows / 4];
        Floats moments[3] = {hn::Zero(df), hn::Zero(df), hn::Zero(df)};
        Floats sum = hn::Zero(df);
        for (uint32_t v = group.begin, i = 0; v < group.end; v += 4, ++i) {
            offsets[i] = hn::ConvertTo(df, distance(first, load(v), v, group.end));
            sum += offsets[i];
            for (int axis = 0; axis < 3; ++axis) {
                moments[axis] += offsets[i] * place(axis, v);
            }
        }
        const Floats sums = sums_of(moments[0], moments[1], moments[2], sum);
        const Floats slope =
            (group.solver[0] * hn::Broadcast<0>(sums) + group.solver[1] * hn::Broadcast<1>(sums)) +
            (group.solver[2] * hn::Broadcast<2>(sums) + group.solver[3] * hn::Broadcast<3>(sums));
        Floats low = hn::Zero(df);
        Floats high = hn::Zero(df);
        for (uint32_t v = group.begin, i = 0; v < group.end; v += 4, ++i) {
            const Floats plane = hn::Broadcast<0>(slope) * place(0, v) +
                                 hn::Broadcast<1>(slope) * place(1, v) +
                                 hn::Broadcast<2>(slope) * place(2, v);
            const Floats rest = hn::And(offsets[i] - plane, hn::BitCast(df, first_lanes(group.end - v)));
            low = hn::Min(low, rest);
            high = hn::Max(high, rest);
        }
        spread = hn::Max(spread, hn::MaxOfLanes(df, high) - low);
        return slope;
    }

    void choose_slopes(Fit& fit) const {
        constexpr int widest_exponent = 13; // a slope has at most 15 bits
        constexpr float steepest_slope = (2 << widest_exponent) - 1;
        Floats exact[rows::max_rows];
        Floats spread = hn::Set(df, 1);
        Floats steepest = hn::Zero(df);
        for (uint32_t g = 0; g < groups_.count; ++g) {
            exact[g] = exact_slope(groups_.all()[g], spread);
            steepest = hn::Max(steepest, hn::Abs(exact[g]));
        }
        // Rounding the slopes should add little to what the exact ones leave.
        const auto exponent = [](float value) { return (std::bit_cast<int32_t>(value) >> 23) - 127; };
        const int wanted = exponent(3 * groups_.reach / hn::ReduceMax(df, spread));
        fit.shift =
            std::clamp(std::min(wanted, widest_exponent - exponent(hn::ReduceMax(df, steepest))), 0, 15);
        Ints magnitudes = hn::Zero(di);
        for (uint32_t g = 0; g < groups_.count; ++g) {
            const Floats scaled = exact[g] * hn::Set(df, static_cast<float>(1 << fit.shift));
            const Ints slope =
                hn::NearestInt(hn::Clamp(scaled, hn::Set(df, -steepest_slope), hn::Set(df, steepest_slope)));
            magnitudes = hn::Max(magnitudes, hn::Xor(slope, hn::BroadcastSignBit(slope)));
            hn::StoreU(slope, di, &fit.slopes[g].x);
        }
        fit.slope_width = std::bit_width(static_cast<uint32_t>(hn::ReduceMax(di, magnitudes))) + 1;
    }

    const Groups& groups_;
    const Column<uint32_t>& values_;
    uint32_t width_;
    int unused_bits_;
};

} // namespace sp::packed
