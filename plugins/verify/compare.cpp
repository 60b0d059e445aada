#include "compare.hpp"

#include "pairing.hpp"

namespace verify {
namespace {

using namespace common;

/// The largest distance of each channel, over the vertex pairs that `collect(i, add)` names for each i.
template <class Collect>
std::vector<Measure> measure(const Channels& channels, size_t count, const Collect& collect) {
    const auto ranges = map_ranges(count, [&](size_t begin, size_t end) {
        // Neighbouring triangles share vertices, so most pairs have just been seen.
        std::array<uint64_t, 256> recent{};
        recent.fill(UINT64_MAX);
        const sp::Array<VertexPair> pairs((end - begin) * 3);
        size_t size = 0;
        for (size_t i = begin; i < end; ++i) {
            collect(i, [&](VertexPair pair) {
                const auto bits = std::bit_cast<uint64_t>(pair);
                pairs[size] = pair;
                size += std::exchange(recent[pair.subject % recent.size()], bits) != bits ? 1 : 0;
            });
        }
        std::vector<double> distances(channels.all.size());
        std::ranges::transform(channels.all, distances.begin(),
                               [&](const Channel& c) { return c.distance(pairs.first(size)); });
        return distances;
    });
    std::vector<Measure> measures;
    for (const Channel& channel : channels.all) {
        double distance = 0;
        for (const auto& distances : ranges) {
            distance = std::max(distance, distances[measures.size()]);
        }
        measures.push_back({channel.name, channel.unit, channel.error(distance), channel.bound,
                            distance <= channel.max_distance});
    }
    return measures;
}

void compare_triangles(const sp::PrimitiveView& value, const sp::PrimitiveView& original,
                       const Channels& channels, Comparison& result) {
    Pairing pairing(channels, {triangles_of(value), triangles_of(original)});
    const auto measure_pairs = [&] {
        result.missing = pairing.missing();
        result.extra = pairing.extra();
        result.measures = measure(channels, value.triangle_count(), [&](size_t t, const auto& add) {
            pairing.visit_corners(t, [&](const Pairing::Corners& pairs) {
                add(pairs[0]);
                add(pairs[1]);
                add(pairs[2]);
            });
        });
        return result.missing + result.extra == 0 && std::ranges::all_of(result.measures, &Measure::passed);
    };
    pairing.complete();
    if (!measure_pairs()) {
        pairing.unpair_misfits();
        if (result.missing == 0) { // otherwise no choice of partners can pass
            pairing.complete();
        }
        pairing.pair_loosely();
        measure_pairs();
    }
}

/// Points and lines, which no node reorders.
void compare_in_order(const sp::PrimitiveView& value, const sp::PrimitiveView& original,
                      const Channels& channels, Comparison& result) {
    const auto indices = value.indices();
    const auto original_indices = original.indices();
    if (indices.size() != original_indices.size()) {
        result.faults.emplace_back("the number of points or lines has changed");
        return;
    }
    result.measures = measure(channels, indices.size(),
                              [&](size_t i, const auto& add) { add({indices[i], original_indices[i]}); });
}

sp::Primitive decoded(const sp::PrimitiveView& primitive) {
    sp::Primitive copy = sp::Primitive::copy_of(primitive);
    copy.decode();
    if (is_indexed_mesh(copy)) {
        if (is_sparse(copy.triangle_count(), copy.vertex_count())) {
            set_triangles(copy, triangles_of(copy));
        }
        copy.set_indices(copy.indices().buffer()); // widened once
    }
    return copy;
}

} // namespace

Comparison compare(const sp::PrimitiveView& value, const sp::PrimitiveView& original, const Limits& limits) {
    Comparison result{.triangles = original.triangle_count()};
    const sp::Primitive plain_value = decoded(value);
    const sp::Primitive plain_original = decoded(original);
    if (!plain_original.has("POSITION") || plain_original.indices().empty()) {
        return result; // it draws nothing
    }
    if (value.mode() != original.mode() || !plain_value.has("POSITION")) {
        result.faults.emplace_back("it is another kind of primitive");
        return result;
    }
    const bool is_encoded = std::ranges::any_of(
        value.streams(), [](const sp::Stream& s) { return !s.is_plain() || s.bound > 0; });
    const Channels channels = make_channels(plain_value, plain_original, is_encoded, limits);
    for (const std::string& name : channels.missing) {
        result.faults.push_back(name + " is missing");
    }
    (value.is_triangles() ? compare_triangles : compare_in_order)(plain_value, plain_original, channels,
                                                                  result);
    return result;
}

} // namespace verify
