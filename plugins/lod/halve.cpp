#include "halve.hpp"

#include "shorten.hpp"

#include <glm/geometric.hpp>
#include <meshoptimizer.h>

namespace lod {
namespace {

using Kind = Attribute::Kind;

/// A little under half, since coarser triangles take more bits: at half, all levels take 2.3 times the
/// finest.
constexpr double aim = 0.44;
/// A step that leaves more than this share of the triangles is not worth its bytes.
constexpr double most_kept = 0.75;

std::span<const float> values_of(const Attribute& attribute, uint32_t source) {
    return attribute.values.subspan(source * attribute.components, attribute.components);
}

/// The weight at which a change of UVs counts as the distance by which the texture slides. The simplifier
/// multiplies an attribute's squared error by the area around its vertex, so this divides by that in UVs.
float sliding_weight(const Patch& patch, const Attribute& uvs) {
    constexpr size_t stride = 4;
    constexpr float triangles_per_vertex = 12; // once two have merged
    float sum = 0;
    float count = 0;
    for (size_t i = 0; i < patch.triangles.size() && uvs.components == 2; i += stride, ++count) {
        const auto [a, b, c] = common::renamed(patch.triangles[i], patch.sources);
        const auto side = [&](uint32_t to, size_t axis) {
            return values_of(uvs, to)[axis] - values_of(uvs, a)[axis];
        };
        sum += std::abs(side(b, 0) * side(c, 1) - side(b, 1) * side(c, 0)) / 2;
    }
    const float around = triangles_per_vertex * sum / count;
    return std::isnormal(around) ? std::min(1 / std::sqrt(around), 1024.0F) : 1;
}

/// A patch's attributes, as meshoptimizer's simplifier takes them.
class Simplifier {
public:
    Simplifier(const Patch& patch, const Style& style) : seams_(patch.points.size()) {
        constexpr size_t max_components = 32; // the simplifier's limit
        std::vector<const Attribute*> weighed;
        for (const Attribute& attribute : style.attributes) {
            const float weight = attribute.kind == Kind::normal   ? style.normal_weight
                                 : attribute.kind == Kind::colour ? style.colour_weight
                                 : attribute.kind == Kind::uv
                                     ? style.uv_weight * sliding_weight(patch, attribute)
                                     : 0;
            if (weight > 0 && weights_.size() + attribute.components <= max_components) {
                weighed.push_back(&attribute);
                weights_.resize(weights_.size() + attribute.components, weight);
            }
            if (attribute.kind != Kind::normal) {
                protect_seams(patch, attribute);
            }
        }
        values_.resize(patch.sources.size() * weights_.size());
        for (float* next = values_.data(); const uint32_t source : patch.sources) {
            for (const Attribute* attribute : weighed) {
                for (const float value : values_of(*attribute, source)) {
                    *next++ = std::abs(value) < 1e9F ? value : 0;
                }
            }
        }
    }

    /// Returns its estimate of the error, which is at most `limit`.
    float run(Patch& patch, size_t target, float limit) const {
        std::vector<uint8_t> flags(seams_.size());
        std::ranges::transform(seams_, patch.locks, flags.begin(), std::bit_or());
        uint32_t* indices = patch.triangles[0].data();
        float error = 0;
        const size_t count = meshopt_simplifyWithAttributes(
            indices, indices, 3 * patch.triangles.size(), &patch.positions[0].x, flags.size(),
            sizeof(glm::vec3), values_.data(), weights_.size() * sizeof(float), weights_.data(),
            weights_.size(), flags.data(), 3 * target, limit,
            meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive, &error);
        patch.triangles.resize(count / 3);
        return error;
    }

private:
    void protect_seams(const Patch& patch, const Attribute& attribute) {
        for (uint32_t v = 0; v < patch.points.size(); ++v) {
            const uint32_t point = patch.points[v];
            if (point != v && !std::ranges::equal(values_of(attribute, patch.sources[v]),
                                                  values_of(attribute, patch.sources[point]))) {
                seams_[v] = seams_[point] = meshopt_SimplifyVertex_Protect;
            }
        }
    }

    std::vector<float> weights_;
    std::vector<float> values_;
    std::vector<uint8_t> seams_;
};

/// About the error at which `shorten` would halve the patch. The simplifier need not go beyond it.
float error_of_shortening(const Patch& patch) {
    std::vector<float> lengths;
    for (size_t i = 0; i < patch.triangles.size(); i += patch.triangles.size() / 256 + 1) {
        const Triangle& t = patch.triangles[i];
        float shortest = INFINITY;
        for (size_t c = 0; c < 3; ++c) {
            const uint32_t next = t[(c + 1) % 3];
            if (!(patch.locks[t[c]] && patch.locks[next])) {
                shortest = std::min(shortest, glm::distance(patch.positions[t[c]], patch.positions[next]));
            }
        }
        if (shortest < INFINITY) {
            lengths.push_back(shortest);
        }
    }
    if (lengths.empty()) {
        return 0;
    }
    const auto rank = lengths.begin() + std::ssize(lengths) * 3 / 4;
    std::ranges::nth_element(lengths, rank);
    return *rank;
}

} // namespace

std::optional<float> halve(Patch& patch, const Style& style) {
    const size_t before = patch.triangles.size();
    size_t locked = 0;
    for (uint32_t v = 0; v < patch.points.size(); ++v) {
        locked += patch.points[v] == v ? patch.locks[v] : 0;
    }
    // Each locked point keeps a triangle. To come near that would leave no shape between them.
    const size_t target =
        std::max(static_cast<size_t>(aim * static_cast<double>(before)), locked + locked / 2);
    const auto most = static_cast<size_t>(most_kept * static_cast<double>(before));
    if (target == 0 || target > most) {
        return std::nullopt;
    }
    const float limit = error_of_shortening(patch);
    float error = Simplifier(patch, style).run(patch, target, limit);
    if (patch.triangles.size() > target + target / 5) {
        error = std::max(error, shorten(patch, target, 2 * limit));
    }
    if (patch.triangles.empty() || patch.triangles.size() > most) {
        return std::nullopt;
    }
    return error;
}

} // namespace lod
