#include "layers.hpp"

#include "lanes.hpp"

#include <scenepress/sdk/host.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace sp::dgf {

namespace {

/// Sums up layers of one plane, and leaves them sorted.
void merge_layers(std::vector<Layer>& layers) {
    std::ranges::stable_sort(layers, {}, &Layer::plane);
    size_t kept = 0;
    for (const Layer& layer : layers) {
        if (kept == 0 || layers[kept - 1].plane() != layer.plane()) {
            layers[kept++] = layer;
            continue;
        }
        Layer& sum = layers[kept - 1];
        sum.box.add(layer.box);
        sum.area += layer.area;
        sum.exponent = std::max(sum.exponent, layer.exponent);
    }
    layers.resize(kept);
}

void add_flat_triangles(const Mesh& mesh, double least_area, std::vector<Layer>& layers) {
    for (const glm::uvec3 t : mesh.triangles) {
        const Floats a = to_lanes(mesh.positions[t.x]);
        const Floats b = to_lanes(mesh.positions[t.y]);
        const Floats c = to_lanes(mesh.positions[t.z]);
        const Floats low = hn::Min(hn::Min(a, b), c);
        const Floats high = hn::Max(hn::Max(a, b), c);
        const auto axis = static_cast<int>(hn::FindKnownFirstTrue(df, low == high));
        if (axis == 3) {
            continue;
        }
        const glm::dvec3 first = glm::dvec3(mesh.positions[t.y]) - glm::dvec3(mesh.positions[t.x]);
        const glm::dvec3 second = glm::dvec3(mesh.positions[t.z]) - glm::dvec3(mesh.positions[t.x]);
        const double area = cross(first, second)[axis] / 2;
        if (std::abs(area) <= least_area) {
            continue;
        }
        const Layer layer{0, axis, area > 0, {to_vec3(low), to_vec3(high)}, std::abs(area)};
        if (layers.empty() || layers.back().plane() != layer.plane()) {
            layers.push_back(layer);
        } else {
            layers.back().box.add(layer.box);
            layers.back().area += layer.area;
        }
    }
}

bool covers(const Layer& a, const Layer& b) {
    glm::bvec3 overlaps = lessThan(max(a.box.min, b.box.min), min(a.box.max, b.box.max));
    overlaps[a.axis] = true;
    return all(overlaps);
}

/// The exponent that each of the sorted planes needs.
std::vector<int> needed_exponents(std::span<const Layer> planes) {
    // A smaller gap is rounding noise between surfaces that were meant to be level.
    constexpr int most_halvings = 4;
    constexpr size_t most_neighbors = 8;
    std::vector<int> exponents(planes.size(), std::numeric_limits<int>::max());
    for (size_t i = 0; i < planes.size(); ++i) {
        for (size_t j = i + 1; j < std::min(planes.size(), i + 1 + most_neighbors); ++j) {
            const Layer& lower = planes[i];
            const Layer& upper = planes[j];
            const double gap = double{upper.height()} - lower.height();
            if (upper.side() != lower.side() ||
                2 * gap > power_of_two(lower.exponent) + power_of_two(upper.exponent) ||
                !covers(lower, upper)) {
                continue;
            }
            const int exponent = std::ilogb(std::nextafter(gap, 0.0));
            if (exponent >=
                std::max(std::max(lower.exponent, upper.exponent) - most_halvings, lossless_exponent)) {
                exponents[i] = std::min(exponents[i], exponent);
                exponents[j] = std::min(exponents[j], exponent);
            }
        }
    }
    return exponents;
}

} // namespace

std::vector<Layer> find_layers(const Mesh& mesh, const Box& box) {
    const glm::dvec3 size = glm::dvec3(box.max) - glm::dvec3(box.min);
    const double visible_area = std::pow(std::max({size.x, size.y, size.z}) / 256, 2);
    constexpr size_t grain = 1 << 16;
    std::vector<std::vector<Layer>> parts((mesh.triangles.size() + grain - 1) / grain);
    parallel_for(mesh.triangles.size(), grain, [&](size_t begin, size_t end) {
        add_flat_triangles({mesh.positions, mesh.triangles.subspan(begin, end - begin)}, visible_area / 256,
                           parts[begin / grain]);
        merge_layers(parts[begin / grain]);
    });
    std::vector<Layer> layers;
    for (const auto& part : parts) {
        layers.insert(layers.end(), part.begin(), part.end());
    }
    merge_layers(layers);
    std::erase_if(layers, [&](const Layer& layer) { return layer.area < visible_area; });
    return layers;
}

std::vector<Layer> separate_layers(std::span<const Layer> layers) {
    std::vector<Layer> planes(layers.begin(), layers.end());
    merge_layers(planes);
    const std::vector<int> exponents = needed_exponents(planes);
    std::vector<Layer> refined;
    for (Layer layer : layers) {
        const int needed =
            exponents[std::ranges::lower_bound(planes, layer.plane(), {}, &Layer::plane) - planes.begin()];
        if (needed < layer.exponent) {
            layer.exponent = needed;
            refined.push_back(layer);
        }
    }
    return refined;
}

} // namespace sp::dgf
