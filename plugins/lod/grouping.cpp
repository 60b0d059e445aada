#include "grouping.hpp"

#include <scenepress/sdk/box.hpp>

#include <meshoptimizer.h>

#include <utility>

namespace lod {
namespace {

using namespace common;

constexpr size_t pieces_per_task = 16;

/// What the partitioner needs to know of a piece.
struct Outline {
    std::vector<uint32_t> shared; ///< the points that other pieces have too
    sp::Box box;                  ///< around some of its corners
};

/// `claims` has room for each point, and is left with `none` at those that are shared.
std::vector<Outline> outlines_of(const Vertices& vertices, std::span<const Piece> pieces,
                                 std::span<uint32_t> claims) {
    const auto for_each_point = [&](size_t piece, const auto& visit) {
        for (const uint32_t vertex : pieces[piece].triangles.buffer().as<uint32_t>()) {
            visit(vertices.point(vertex));
        }
    };
    // Whichever piece claims a point last, all others see that they share it.
    sp::parallel_for(pieces.size(), pieces_per_task, [&](size_t begin, size_t end) {
        for (auto i = static_cast<uint32_t>(begin); i < end; ++i) {
            for_each_point(i, [&](uint32_t point) { store(claims[point], i); });
        }
    });
    sp::parallel_for(pieces.size(), pieces_per_task, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            for_each_point(i, [&](uint32_t point) {
                const uint32_t claim = load(claims[point]);
                if (claim != i && claim != none) {
                    store(claims[point], none);
                }
            });
        }
    });
    return collect<Outline>(pieces.size(), pieces_per_task, [&](size_t i, std::vector<Outline>& found) {
        Outline& outline = found.emplace_back();
        const Triangles& triangles = pieces[i].triangles;
        outline.shared.resize(3 * triangles.size());
        size_t count = 0;
        for_each_point(i, [&](uint32_t point) {
            outline.shared[count] = point;
            count += claims[point] == none ? 1 : 0;
        });
        outline.shared.resize(count);
        outline.shared.shrink_to_fit();
        for (size_t t = 0; t < triangles.size(); t += 8) {
            outline.box.add(vertices[triangles[t][0]].position);
        }
    });
}

/// The number of each piece's group. `names` must be `none` at the shared points, and is left so.
std::vector<uint32_t> partition(const Vertices& vertices, std::span<const Outline> outlines, size_t size,
                                std::span<uint32_t> names) {
    std::vector<glm::vec3> positions;
    std::vector<uint32_t> indices;
    std::vector<uint32_t> counts;
    std::vector<size_t> last_pieces;
    for (const auto& [shared, box] : outlines) {
        const size_t first = indices.size();
        const auto add = [&](const glm::vec3& position) {
            indices.push_back(static_cast<uint32_t>(positions.size()));
            positions.push_back(position);
            last_pieces.push_back(counts.size());
            return indices.back();
        };
        for (const uint32_t point : shared) {
            if (names[point] == none) {
                names[point] = add(vertices[point].position);
            } else if (std::exchange(last_pieces[names[point]], counts.size()) != counts.size()) {
                indices.push_back(names[point]);
            }
        }
        add(box.low); // so that a piece which touches no other has a place
        add(box.high);
        counts.push_back(static_cast<uint32_t>(indices.size() - first));
    }
    for (const Outline& outline : outlines) {
        std::ranges::for_each(outline.shared, [&](uint32_t point) { names[point] = none; });
    }
    std::vector<uint32_t> groups(outlines.size());
    meshopt_partitionClusters(groups.data(), indices.data(), indices.size(), counts.data(), counts.size(),
                              &positions[0].x, positions.size(), sizeof(glm::vec3), size);
    return groups;
}

} // namespace

size_t triangle_count(std::span<const Piece> pieces) {
    return std::transform_reduce(pieces.begin(), pieces.end(), size_t{0}, std::plus(),
                                 [](const Piece& piece) { return piece.triangles.size(); });
}

Grouping group_pieces(const Vertices& vertices, std::span<const Piece> pieces, size_t size) {
    Grouping grouping{{}, filled(vertices.size(), uint8_t{0})};
    const size_t triangles = triangle_count(pieces);
    if (triangles <= size + size / 2) {
        auto& all = grouping.groups.emplace_back(pieces.size());
        std::iota(all.begin(), all.end(), 0);
        return grouping;
    }
    const sp::Array<uint32_t> scratch(vertices.size()); // of which coarse levels touch little
    const std::vector<Outline> outlines = outlines_of(vertices, pieces, scratch);
    const size_t pieces_per_group = std::clamp<size_t>(size * pieces.size() / triangles, 2, 256);
    const std::vector<uint32_t> groups = partition(vertices, outlines, pieces_per_group, scratch);

    // Groups come in the order of their first pieces, which keeps neighbours near each other in the file.
    std::vector<uint32_t> places(pieces.size(), none);
    const std::span<uint32_t> owners = scratch;
    for (uint32_t i = 0; i < pieces.size(); ++i) {
        uint32_t& place = places[groups[i]];
        if (place == none) {
            place = static_cast<uint32_t>(grouping.groups.size());
            grouping.groups.emplace_back();
        }
        grouping.groups[place].push_back(i);
        for (const uint32_t point : outlines[i].shared) {
            const uint32_t owner = std::exchange(owners[point], place);
            grouping.is_on_rim[point] |= owner != none && owner != place ? 1 : 0;
        }
    }
    return grouping;
}

} // namespace lod
