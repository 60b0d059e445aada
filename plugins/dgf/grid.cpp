#include "grid.hpp"

#include "lanes.hpp"

#include <scenepress/sdk/host.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace sp::dgf {

namespace {

/// On a coarser grid the largest floats would round to infinity.
constexpr int coarsest_exponent = 104;

} // namespace

Box used_box(const Mesh& mesh) {
    constexpr size_t grain = 1 << 16;
    std::vector<Box> boxes((mesh.triangles.size() + grain - 1) / grain);
    parallel_for(mesh.triangles.size(), grain, [&](size_t begin, size_t end) {
        Floats low = to_lanes(Box().min);
        Floats high = to_lanes(Box().max);
        for (const glm::uvec3 t : mesh.triangles.subspan(begin, end - begin)) {
            if (!repeats_a_vertex(t)) {
                const Floats a = to_lanes(mesh.positions[t.x]);
                const Floats b = to_lanes(mesh.positions[t.y]);
                const Floats c = to_lanes(mesh.positions[t.z]);
                low = hn::Min(low, hn::Min(hn::Min(a, b), c));
                high = hn::Max(high, hn::Max(hn::Max(a, b), c));
            }
        }
        boxes[begin / grain] = {to_vec3(low), to_vec3(high)};
    });
    Box all;
    for (const Box& box : boxes) {
        all.add(box);
    }
    return all;
}

int exponent_for_bits(const Box& box, int bits) {
    const glm::dvec3 size = glm::dvec3(box.max) - glm::dvec3(box.min);
    const double step = std::max({size.x, size.y, size.z}) / ((1 << (bits - 1)) - 1);
    if (!(step > 0)) {
        return lossless_exponent;
    }
    const int below = std::ilogb(step);
    return std::clamp(power_of_two(below) < step ? below + 1 : below, lossless_exponent, coarsest_exponent);
}

int exponent_for_error(double max_error) {
    return max_error > 0 ? std::clamp(std::ilogb(max_error) + 1, lossless_exponent, coarsest_exponent)
                         : lossless_exponent;
}

Grid place_grid(const Box& box, int exponent, int finest) {
    const double step = power_of_two(exponent);
    const double anchor_range = power_of_two(finest + 23) - step;
    Grid grid{exponent};
    for (int axis = 0; axis < 3; ++axis) {
        const double low = box.min[axis];
        const double high = box.max[axis];
        if (std::max(-low, high) >= anchor_range) {
            const auto center = static_cast<float>((low + high) / 2);
            grid.origin[axis] = static_cast<float>(std::nearbyint(center / step) * step) + 0.0F;
        }
    }
    return grid;
}

} // namespace sp::dgf
