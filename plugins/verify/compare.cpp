#include "compare.hpp"

#include "levels.hpp"
#include "pairing.hpp"
#include "side_streams.hpp"
#include "simplified.hpp"

#include <scenepress/sdk/levels.hpp>

#include <glm/geometric.hpp>

#include <numbers>

namespace verify {
namespace {

using namespace common;

/// Returns whether all is well.
bool measure_pairs(const Pairing& pairing, const Channels& channels, size_t triangles, Comparison& result) {
    result.missing = pairing.missing();
    result.extra = pairing.extra();
    result.measures = channels.measure(triangles, [&](size_t begin, size_t end) {
        // Neighbouring triangles share vertices, so most pairs have just been seen.
        std::array<uint64_t, 256> recent{};
        recent.fill(UINT64_MAX);
        const sp::Array<VertexPair> pairs((end - begin) * 3);
        size_t size = 0;
        for (size_t t = begin; t < end; ++t) {
            pairing.visit_corners(t, [&](const Pairing::Corners& corners) {
                for (const VertexPair pair : corners) {
                    const auto bits = std::bit_cast<uint64_t>(pair);
                    pairs[size] = pair;
                    size += std::exchange(recent[pair.subject % recent.size()], bits) != bits ? 1 : 0;
                }
            });
        }
        return sp::View<VertexPair>(pairs.buffer().slice(0, size * sizeof(VertexPair)));
    });
    return result.missing + result.extra == 0 && std::ranges::all_of(result.measures, &Measure::passed);
}

sp::View<glm::vec3> moved_vertices(const Pairing& pairing, const Channels& channels, size_t triangles) {
    const std::span<const glm::vec3> values = channels.positions[subject];
    const std::span<const glm::vec3> originals = channels.positions[reference];
    constexpr uint32_t none = UINT32_MAX;
    const auto copies = filled(originals.size(), none);
    for_each_index(triangles, [&](size_t t) {
        pairing.visit_corners(t, [&](const Pairing::Corners& corners) {
            for (const VertexPair pair : corners) {
                // Ordered fully, so that the copy kept does not depend on which thread came first.
                const auto rank = [&](uint32_t s) {
                    const glm::vec3 error = values[s] - originals[pair.reference];
                    return std::pair(std::bit_cast<uint32_t>(glm::dot(error, error)), s);
                };
                const std::atomic_ref copy(copies[pair.reference]);
                uint32_t old = copy.load(std::memory_order_relaxed);
                while ((old == none ||
                        (values[old] != values[pair.subject] && rank(pair.subject) > rank(old))) &&
                       !copy.compare_exchange_weak(old, pair.subject, std::memory_order_relaxed)) {
                }
            }
        });
    });
    return sp::View<glm::vec3>(generate(copies.size(), [&](size_t r) {
                                   return copies[r] == none ? originals[r] : values[copies[r]];
                               }).buffer());
}

void compare_triangles(const Case& given, const Channels& channels, Comparison& result) {
    const std::array triangles{triangles_of(given.sides[subject]), triangles_of(given.sides[reference])};
    const size_t count = triangles[subject].size();
    const auto is_required = [&](size_t r) { return !is_optional(channels, triangles[reference][r]); };
    const bool may_lack = count < triangles[reference].size() && is_declared_simplified(given);
    if (may_lack && count < count_if(triangles[reference].size(), is_required)) {
        compare_simplified(given, channels, result);
        return;
    }

    Pairing pairing(channels, triangles, Rigour::own);
    pairing.complete();
    if (!measure_pairs(pairing, channels, count, result)) {
        // Collapsing an edge removes triangles and changes those around them. A loss changes none.
        if (result.missing > result.extra && (may_lack || result.extra > 0)) {
            compare_simplified(given, channels, result);
            return;
        }
        pairing.unpair_misfits();
        if (result.missing == 0) { // otherwise no choice of partners can pass
            pairing.complete();
        }
        const bool meets_own_bounds = pairing.missing() + pairing.extra() == 0;
        pairing.pair_loosely();
        if (!measure_pairs(pairing, channels, count, result) && meets_own_bounds) {
            // Where several partners fit, others may meet the remaining bounds too.
            Pairing stricter(channels, triangles, Rigour::all);
            stricter.unpair_misfits();
            stricter.complete();
            if (stricter.missing() + stricter.extra() == 0) {
                measure_pairs(stricter, channels, count, result);
                result.moved = moved_vertices(stricter, channels, count);
                return;
            }
        }
    }
    result.moved = moved_vertices(pairing, channels, count);
}

/// Points and lines, which no node reorders.
void compare_in_order(const Case& given, const Channels& channels, Comparison& result) {
    const auto indices = given.sides[subject].indices();
    const auto original_indices = given.sides[reference].indices();
    if (indices.size() != original_indices.size()) {
        result.faults.emplace_back("the number of points or lines has changed");
        return;
    }
    result.measures = channels.measure(indices.size(), [&](size_t begin, size_t end) {
        const auto pair = [&](size_t i) {
            return VertexPair{indices[begin + i], original_indices[begin + i]};
        };
        return sp::View<VertexPair>(generate(end - begin, pair).buffer());
    });
}

bool has_passed(const Comparison& result) {
    return result.faults.empty() && result.missing + result.extra == 0 &&
           std::ranges::all_of(result.measures, &Measure::passed);
}

bool stay_in_their_parts(const Case& given) {
    const sp::Primitive value = with_part_numbers(given.sides[subject]);
    const sp::Primitive original = with_part_numbers(given.sides[reference]);
    const Case numbered{{value, original}, given.is_encoded, given.limits, given.distortion, given.uv_scale};
    Comparison result;
    compare_triangles(numbered, make_channels(numbered), result);
    return has_passed(result);
}

void guess_grid(const Case& given, const Channels& channels, Comparison& result) {
    const Measure& position = result.measures.front();
    const bool is_in_world = !given.is_encoded && given.limits.world_error && !given.limits.position_bits;
    result.allowed_step = is_in_world ? 2 * position.bound / std::numbers::sqrt3 : channels.step;
    result.step = result.allowed_step;
    // A bound that is no power of two is a sum, as after simplifying or a second encoding.
    if (result.step > 0 && (!given.is_encoded || result.step != std::exp2(std::ilogb(result.step)))) {
        const double usual =
            std::ldexp(2 * channels.grid_bound,
                       given.limits.position_bits.value_or(default_position_bits) - default_position_bits);
        result.step =
            std::min(result.step, std::max(usual, std::exp2(std::ceil(std::log2(2 * position.error)))));
    }
}

struct Decoded {
    sp::Primitive primitive;
    sp::View<uint32_t> sources; ///< each vertex's old number, if unused ones were dropped
};

/// Of levels of detail, it has only the finest.
Decoded decoded(const sp::PrimitiveView& primitive) {
    Decoded result{sp::Primitive::copy_of(primitive)};
    sp::Primitive& copy = result.primitive;
    copy.decode();
    if (sp::has_levels(copy)) {
        sp::set_other_indices(copy, sp::finest_indices(copy));
    }
    if (is_indexed_mesh(copy)) {
        if (is_sparse(copy.triangle_count(), copy.vertex_count())) {
            const Compacted compacted = compact_sparse(triangles_of(copy));
            set_triangles(copy, compacted, copy.parts());
            result.sources = compacted.sources;
        }
        widen_indices(copy);
    }
    return result;
}

/// All of a primitive's positions, with those at `sources` replaced.
sp::View<glm::vec3> replaced(const sp::PrimitiveView& primitive, std::span<const uint32_t> sources,
                             std::span<const glm::vec3> values) {
    const auto positions = primitive.read<glm::vec3>("POSITION");
    const auto all = generate(positions.size(), [&](size_t v) { return positions[v]; });
    for_each_index(sources.size(), [&](size_t v) { all[sources[v]] = values[v]; });
    return sp::View<glm::vec3>(all.buffer());
}

} // namespace

Comparison compare(const sp::PrimitiveView& value, const sp::PrimitiveView& original, const Limits& limits,
                   const Distortion& distortion, std::function<double(uint32_t set)> uv_scale) {
    sp::Primitive all_levels = sp::Primitive::copy_of(value);
    all_levels.decode();
    const sp::Primitive plain_value = decoded(all_levels).primitive;
    const auto [plain_original, sources] = decoded(original);
    Comparison result{.triangles = plain_original.triangle_count()};
    // Levels are made of the finest, so they may be made again or left out.
    result.faults = compare_side_streams(value, sp::has_levels(original) ? plain_original : original);
    if (!plain_original.has("POSITION") || plain_original.indices().empty()) {
        return result; // it draws nothing
    }
    if (value.mode() != original.mode() || !plain_value.has("POSITION")) {
        result.faults.emplace_back("it is another kind of primitive");
        return result;
    }
    const bool is_encoded = std::ranges::any_of(
        value.streams(), [](const sp::Stream& s) { return !s.is_plain() || s.bound > 0; });
    const Case given{{plain_value, plain_original}, is_encoded, limits, distortion, std::move(uv_scale)};
    const Channels channels = make_channels(given);
    for (const std::string& name : channels.missing) {
        result.faults.push_back(name + " is missing");
    }
    (value.is_triangles() ? compare_triangles : compare_in_order)(given, channels, result);
    if (plain_original.has_parts() && !sp::has_levels(value) && has_passed(result) &&
        !stay_in_their_parts(given)) {
        result.faults.emplace_back("triangles have moved from one part to another");
    }
    if (!result.moved.empty()) {
        guess_grid(given, channels, result);
    }
    if (!sources.empty() && !result.moved.empty()) {
        result.moved = replaced(original, sources, result.moved);
    }
    if (limits.levels && sp::has_levels(value)) {
        std::ranges::move(measure_levels(all_levels), std::back_inserter(result.measures));
    }
    return result;
}

} // namespace verify
