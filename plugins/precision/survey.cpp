#include "survey.hpp"

#include "../common/placements.hpp"
#include "../common/rows.hpp"

#include <map>

namespace precision {

namespace {

using namespace common;

/// Whether each primitive's material shows its back faces.
std::vector<bool> two_sided(const sp::SceneView& scene, std::span<const sp_placement> placements) {
    std::vector<bool> flags;
    std::map<std::string, bool> materials{{"", false}};
    for (const sp_placement& placement : placements) {
        for (uint32_t i = 0; flags.size() < placement.first_primitive + placement.primitive_count; ++i) {
            const std::string number = scene.json("/meshes/" + std::to_string(placement.mesh) +
                                                  "/primitives/" + std::to_string(i) + "/material");
            const auto [material, is_new] = materials.try_emplace(number);
            if (is_new) {
                material->second = scene.json("/materials/" + number + "/doubleSided") == "true";
            }
            flags.push_back(material->second);
        }
    }
    return flags;
}

/// Equal for equal geometry, since the host shares equal buffers.
using Identity = std::array<uint64_t, 6>;

Identity identity_of(const sp::PrimitiveView& primitive, uint64_t kind) {
    const auto topology = primitive.find(primitive.has(SP_CLUSTERS) ? SP_CLUSTERS : SP_INDICES);
    const auto positions = primitive.has("POSITION") ? primitive.find("POSITION") : topology;
    const auto address = [](const sp::Stream& stream) {
        return std::bit_cast<uintptr_t>(stream.buffer.data());
    };
    uint64_t formats = 1;
    for (size_t i = 0; i < SP_PARAM_WORDS; ++i) {
        formats = mix(formats, uint64_t{positions->params.words[i]} << 32 | topology->params.words[i]);
    }
    return {address(*positions), positions->count, address(*topology), topology->count, formats, kind};
}

/// The coarsest grid that keeps the bounds in one place.
Exponent choose_exponent(const Box& box, const glm::dmat3& matrix, const sp::PlanOptions& options) {
    if (!options.max_error && !options.world_error) {
        return placed_exponent(box, matrix, options.bits);
    }
    double step = options.max_error ? 2 * *options.max_error : std::numeric_limits<double>::infinity();
    if (options.world_error) {
        // A node that hides its mesh with a scale of 0 will most likely show it at 1.
        const double stretch = stretch_of(matrix).most;
        step = std::min(step, 2 * *options.world_error / std::numbers::sqrt3 / (stretch > 0 ? stretch : 1));
    }
    return exponent_for_step(step);
}

} // namespace

Survey survey(const sp::SceneView& scene, std::span<const sp_placement> placements,
              const std::function<uint64_t(size_t primitive)>& kind) {
    const std::vector<bool> sides = two_sided(scene, placements);
    Survey result{std::vector(sides.size(), no_shape)};
    std::map<Identity, uint32_t> numbers;
    for (uint32_t i = 0; i < sides.size(); ++i) {
        const sp::PrimitiveView primitive = scene.primitive(i);
        if (!primitive.is_triangles() || primitive.triangle_count() == 0 ||
            !(primitive.has("POSITION") || primitive.has(SP_CLUSTERS))) {
            continue;
        }
        const auto [number, is_new] =
            numbers.try_emplace(identity_of(primitive, kind(i)), result.outlines.size());
        if (is_new) {
            result.primitives.push_back(i);
            result.outlines.push_back({{}, primitive.triangle_count()});
        }
        result.shape_numbers[i] = number->second;
        result.outlines[number->second].is_two_sided |= sides[i];
    }
    for_each_shape(result, [&](size_t i) {
        result.outlines[i].box = used_box(MeshData(scene.primitive(result.primitives[i])).mesh());
    });
    for (uint32_t i = 0; i < placements.size(); ++i) {
        const double stretch = stretch_of(glm::dmat3(matrix_of(placements[i]))).most;
        for (const uint32_t shape :
             std::span(result.shape_numbers)
                 .subspan(placements[i].first_primitive, placements[i].primitive_count)) {
            if (shape != no_shape && !result.outlines[shape].box.empty()) {
                result.bodies.push_back({shape, i});
                result.outlines[shape].stretch = std::max(result.outlines[shape].stretch, stretch);
            }
        }
    }
    return result;
}

void choose_exponents(std::span<const sp_placement> placements, const sp::PlanOptions& options,
                      Survey& found) {
    const auto exponents = generate(found.bodies.size(), [&](size_t i) {
        const auto [shape, placement] = found.bodies[i];
        return choose_exponent(found.outlines[shape].box, glm::dmat3(matrix_of(placements[placement])),
                               options);
    });
    for (Outline& outline : found.outlines) {
        outline.exponent = outline.box.empty() ? lossless_exponent : std::numeric_limits<Exponent>::max();
    }
    for (size_t i = 0; i < exponents.size(); ++i) {
        Exponent& own = found.outlines[found.bodies[i].shape].exponent;
        own = std::min(own, exponents[i]);
    }
}

void for_each_shape(const Survey& survey, const std::function<void(size_t)>& visit) {
    largest_first(survey.outlines.size(), [&](size_t i) { return survey.outlines[i].triangle_count; }, visit);
}

Exponent placed_exponent(const Box& box, const glm::dmat3& matrix, int bits) {
    const Exponent own = exponent_for_bits(box.longest_edge(), bits);
    const Stretch stretch = stretch_of(matrix);
    const glm::dvec3 sides = box.size() * glm::dvec3(length(matrix[0]), length(matrix[1]), length(matrix[2]));
    const double longest = std::max({sides.x, sides.y, sides.z});
    if (stretch.is_uniform() || !std::isnormal(longest) ||
        exponent_for_bits(longest / stretch.most, bits) >= own) {
        return own;
    }
    return exponent_for_step(power_of_two(exponent_for_bits(longest, bits)) / stretch.most);
}

} // namespace precision
