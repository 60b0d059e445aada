#include "pieces.hpp"

#include "../common/spatial_order.hpp"

#include <cassert>

namespace sp::clusters {

namespace {

/// Valid until this thread's next call.
std::span<const glm::uvec3> gather(std::span<const glm::uvec3> triangles, std::span<const uint32_t> order) {
    thread_local std::vector<glm::uvec3> gathered;
    gathered.resize(order.size());
    std::ranges::transform(order, gathered.begin(), [&](uint32_t index) { return triangles[index]; });
    return gathered;
}

} // namespace

Pieces::Pieces(const Mesh& mesh, const Runs& runs)
    : mesh_(mesh), has_meshlets_(!runs.meshlets.empty()), part_starts_{0} {
    for (const uint32_t count : runs.parts) {
        part_starts_.push_back(part_starts_.back() + count);
    }
    if (runs.parts.empty()) {
        part_starts_.push_back(mesh.triangles.size());
    }
    assert(part_starts_.back() == mesh.triangles.size());
    std::span<const uint32_t> meshlets = runs.meshlets;
    for (size_t part = 0; part < part_count(); ++part) {
        has_meshlets_ ? gather_meshlets(part, meshlets) : cut_part(part);
    }
}

void Pieces::cut_part(size_t part) {
    const size_t first = part_starts_[part];
    const size_t count = part_starts_[part + 1] - first;
    const size_t chunks = (count + Chunk::max_triangles - 1) / Chunk::max_triangles;
    for (size_t i = 0; i < chunks; ++i) {
        pieces_.push_back({part, {first + count * i / chunks, first + count * (i + 1) / chunks}});
    }
}

/// Takes the part's meshlets from the front of the list. Each is a chunk.
void Pieces::gather_meshlets(size_t part, std::span<const uint32_t>& meshlets) {
    constexpr size_t meshlets_per_piece = 128;
    for (size_t next = part_starts_[part]; next < part_starts_[part + 1]; meshlets = meshlets.subspan(1)) {
        if (pieces_.empty() || pieces_.back().part != part ||
            pieces_.back().starts.size() > meshlets_per_piece) {
            pieces_.push_back({part, {next}});
        }
        pieces_.back().starts.push_back(next += meshlets.front());
        assert(next <= part_starts_[part + 1]);
    }
}

/// The triangles of each part along a curve, numbered from the part's first.
common::Storage<uint32_t> Pieces::curve_order(const Box& box, const common::Workshop& workshop) const {
    const auto order = workshop.allocate<uint32_t>(mesh_.triangles.size());
    workshop.for_ranges(part_count(), 1, [&](size_t part, size_t) {
        const size_t start = part_starts_[part];
        const auto center = [mesh = mesh_, first = mesh_.triangles.data() + start](size_t t) {
            return common::center_of(mesh, first[t]);
        };
        common::spatial_order(workshop, box, center, order.subspan(start, part_starts_[part + 1] - start));
    });
    return order;
}

Rounded Pieces::load_each(const Box& box, const Rounding& rounding, const common::Workshop& workshop,
                          const Visitor& visit) const {
    const auto order = has_meshlets_ ? common::Storage<uint32_t>() : curve_order(box, workshop);
    std::vector<Rounded> results(size());
    workshop.for_ranges(size(), 1, [&](size_t index, size_t) {
        // Its memory is used again, since fresh pages cost as much as the packing.
        thread_local Chunk chunk;
        const auto& [part, starts] = pieces_[index];
        Rounded result;
        for (size_t i = 0; i + 1 < starts.size(); ++i) {
            const size_t count = starts[i + 1] - starts[i];
            chunk.load({mesh_.positions, has_meshlets_ ? mesh_.triangles.subspan(starts[i], count)
                                                       : gather(mesh_.triangles.subspan(part_starts_[part]),
                                                                order.subspan(starts[i], count))},
                       rounding);
            visit(index, chunk);
            for (const glm::vec3& position : chunk.positions) {
                result.box = result.box + Box{position, position};
            }
            result.losses.add(chunk.losses);
        }
        results[index] = result;
    });
    Rounded whole;
    for (const Rounded& result : results) {
        whole.box = whole.box + result.box;
        whole.losses.add(result.losses);
    }
    return whole;
}

} // namespace sp::clusters
