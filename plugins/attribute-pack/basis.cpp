#include "fit.hpp"

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <hwy/highway.h>

namespace sp::packed {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// x, y, z and a zero.
constexpr hn::Full128<float> df;

glm::vec3 to_vec3(hn::Vec<decltype(df)> v) {
    return {hn::GetLane(v), hn::ExtractLane(v, 1), hn::ExtractLane(v, 2)};
}

void load_points(Basis& basis) {
    for (uint32_t v = 0; v < basis.groups.starts[basis.groups.count]; v += 4) {
        const auto along = [&](int axis) {
            const auto offsets = hn::LoadU(hn::Full64<uint16_t>(), basis.grid[axis] + v);
            return hn::ConvertTo(df, hn::PromoteTo(hn::Full128<int32_t>(), offsets));
        };
        hn::StoreInterleaved4(along(0), along(1), along(2), hn::Zero(df), df, basis.centered[v]);
    }
}

} // namespace

void solve_basis(Basis& basis) {
    load_points(basis);
    auto squares = hn::Zero(df);
    auto products = hn::Zero(df); // xy, yz and zx
    auto reach = hn::Zero(df);
    for (uint32_t g = 0; g < basis.groups.count; ++g) {
        const uint32_t begin = basis.groups.starts[g];
        const uint32_t end = basis.groups.starts[g + 1];
        auto sum = hn::Zero(df);
        for (uint32_t v = begin; v < end; ++v) {
            sum += hn::Load(df, basis.centered[v]);
        }
        const auto mean = sum / hn::Set(df, static_cast<float>(end - begin));
        for (uint32_t v = begin; v < end; ++v) {
            const auto p = hn::Load(df, basis.centered[v]) - mean;
            hn::Store(p, df, basis.centered[v]);
            squares += p * p;
            products += p * hn::Per4LaneBlockShuffle<3, 0, 2, 1>(p);
            reach = hn::Max(reach, hn::Abs(p));
        }
    }
    basis.reach = 2 * hn::ReduceMax(df, reach);

    // Damping keeps the slope across a flat block small, where rounding noise would make it steep and costly.
    glm::dvec3 s = to_vec3(squares);
    s += (s.x + s.y + s.z) * 2e-5 + 1;
    const glm::dvec3 p = to_vec3(products);
    const glm::dmat3 inverse = glm::inverse(glm::dmat3(s.x, p.x, p.z, p.x, s.y, p.y, p.z, p.y, s.z));
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            basis.inverse[row][column] = static_cast<float>(inverse[row][column]);
        }
    }
}

} // namespace sp::packed
