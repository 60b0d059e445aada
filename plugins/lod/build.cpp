#include "build.hpp"

#include "../common/host_workshop.hpp"
#include "../common/positions.hpp"
#include "../common/spatial_order.hpp"
#include "coarsen.hpp"
#include "divide.hpp"
#include "grouping.hpp"
#include "spheres.hpp"

#include <cassert>

namespace lod {
namespace {

using namespace common;
using sp::hierarchy::Part;

constexpr size_t pieces_per_group = 8;

/// A group that has been simplified.
struct Group {
    std::vector<Piece> members;
    uint16_t level = 1; ///< these three are of what came of it
    float error = 0;
    Deviation deviation;
};

/// What came of a group, before its new vertices have their numbers.
struct Result {
    std::vector<Triangle> triangles;
    std::vector<uint32_t> lengths;             ///< of its pieces; none if the group could not be simplified
    std::vector<std::vector<Probe>> witnesses; ///< by piece
    std::vector<Vertex> added; ///< numbered from the count of all vertices on, as if no other had any
};

void add_pieces(const sp::Buffer& triangles, size_t first, std::span<const uint32_t> lengths, uint32_t origin,
                std::vector<Piece>& pieces) {
    for (const uint32_t length : lengths) {
        pieces.push_back(
            {Triangles(triangles.slice(first * sizeof(Triangle), length * sizeof(Triangle))), origin});
        first += length;
    }
}

/// Gives the patch's triangles over `vertices`, and lists those of its own that they need.
void number_vertices(const Patch& patch, const Vertices& vertices, Result& result) {
    std::vector<uint32_t> numbers(patch.numbers().begin(), patch.numbers().end());
    const size_t known = numbers.size();
    numbers.resize(patch.points.size(), none);
    std::vector<uint32_t> new_points(numbers.size() - known, none);
    const auto number = [&](uint32_t v) {
        if (numbers[v] == none) {
            numbers[v] = static_cast<uint32_t>(vertices.size() + result.added.size());
            const uint32_t point = patch.points[v];
            if (point >= known) {
                new_points[point - known] = std::min(new_points[point - known], numbers[v]);
            }
            result.added.push_back(
                {patch.positions[v], patch.sources[v],
                 point < known ? vertices.point(numbers[point]) : new_points[point - known]});
        }
        return numbers[v];
    };
    result.triangles.reserve(patch.triangles.size());
    for (const Triangle& t : patch.triangles) {
        result.triangles.push_back({number(t[0]), number(t[1]), number(t[2])});
    }
}

class Builder {
public:
    Builder(std::span<const glm::vec3> positions, std::span<const glm::vec3> pinned, Options options)
        : options_(std::move(options)),
          piece_size_(std::max<size_t>(options_.group_triangles / pieces_per_group, 2)),
          is_pinned_(filled(positions.size(), uint8_t{0})) {
        const size_t count = positions.size();
        const PositionRows rows{
            [=](size_t i) -> auto& { return i < count ? positions[i] : pinned[i - count]; }};
        const RowIndex index(rows, count);
        index.look_up(count, pinned.size(), [&](size_t, size_t point) { store(is_pinned_[point], 1); });
        points_ = index.first();
        vertices_ = {positions, points_};
    }

    std::optional<Levels> build(std::span<const Triangle> triangles) {
        finest_triangles_ = along_curve(triangles);
        cut_finest_level(finest_triangles_);
        finest_.emplace(vertices_.positions, finest_triangles_,
                        static_cast<float>(options_.style.box.longest_edge()),
                        TriangleBlocks::Blocks::made_on_demand);
        // In a tangle, small groups are all rim.
        size_t group_size = options_.group_triangles;
        for (uint32_t round = 0;
             round < sp::hierarchy::max_level && group_size <= 8 * options_.group_triangles; ++round) {
            const size_t left = triangle_count(pending_);
            if (left <= options_.root_triangles) {
                break;
            }
            if (!add_level(group_size)) {
                if (left <= group_size) {
                    break;
                }
                group_size *= 2;
            }
        }
        return groups_.empty() ? std::nullopt : std::optional(finish());
    }

private:
    /// This gives the threads runs to cut into pieces, and all levels an order in which neighbours are near.
    sp::Array<Triangle> along_curve(std::span<const Triangle> triangles) const {
        const Mesh mesh{vertices_.positions,
                        {reinterpret_cast<const glm::uvec3*>(triangles.data()), triangles.size()}};
        const sp::Array<uint32_t> order(triangles.size());
        spatial_order(
            host_workshop, options_.style.box,
            [mesh](size_t t) { return center_of(mesh, mesh.triangles[t]); }, order);
        return generate(order.size(), [&](size_t i) { return triangles[order[i]]; });
    }

    /// Sorts the triangles piece by piece.
    void cut_finest_level(const sp::Array<Triangle>& sorted) {
        if (sorted.size() <= options_.group_triangles) {
            pending_ = {{Triangles(sorted.buffer())}};
            return;
        }
        const size_t runs = (sorted.size() - 1) / (8 * options_.group_triangles) + 1;
        pending_ = collect<Piece>(runs, 1, [&](size_t i, std::vector<Piece>& pieces) {
            const size_t first = sorted.size() * i / runs;
            const std::span run = sorted.subspan(first, sorted.size() * (i + 1) / runs - first);
            Patch patch(vertices_, std::array{std::span<const Triangle>(run)});
            const std::vector<uint32_t> lengths = divide(patch, piece_size_);
            std::ranges::transform(patch.triangles, run.begin(),
                                   [&](const Triangle& t) { return renamed(t, patch.numbers()); });
            add_pieces(sorted.buffer(), first, lengths, none, pieces);
        });
    }

    /// Returns whether any group was simplified. The others' pieces wait for new neighbours.
    bool add_level(size_t group_size) {
        std::vector<Piece> pieces = std::exchange(pending_, {});
        const Grouping grouping = group_pieces(vertices_, pieces, group_size);
        const size_t groups_before = groups_.size();
        constexpr size_t batch = 1024; // so that few results are held twice
        for (size_t first = 0; first < grouping.groups.size(); first += batch) {
            options_.check_in();
            std::vector<Group> groups(std::min(batch, grouping.groups.size() - first));
            std::vector<Result> results(groups.size());
            sp::parallel_each(groups.size(), [&](size_t i) {
                for (const uint32_t piece : grouping.groups[first + i]) {
                    groups[i].members.push_back(std::move(pieces[piece]));
                }
                results[i] = simplify(groups[i], grouping.is_on_rim);
            });
            take(groups, results);
        }
        return groups_.size() > groups_before;
    }

    /// The members' triangles, with their rim locked.
    Patch patch_of(std::span<const Piece> members, std::span<const uint8_t> is_on_rim) const {
        std::vector<std::span<const Triangle>> runs(members.size());
        std::ranges::transform(members, runs.begin(), &Piece::triangles);
        Patch patch(vertices_, runs);
        for (size_t v = 0; v < patch.locks.size(); ++v) {
            const uint32_t point = vertices_.point(patch.numbers()[v]);
            patch.locks[v] = is_on_rim[point] | (point < is_pinned_.size() ? is_pinned_[point] : 0);
        }
        return patch;
    }

    /// Also sets the group's level and errors.
    Result simplify(Group& group, std::span<const uint8_t> is_on_rim) const {
        Past past;
        for (const Piece& piece : group.members) {
            past.witnesses.insert(past.witnesses.end(), piece.witnesses.begin(), piece.witnesses.end());
            if (piece.origin != none) {
                const Group& origin = groups_[piece.origin];
                group.level = std::max<uint16_t>(group.level, origin.level + 1);
                past.error = std::max(past.error, origin.error * (1 + level_margin));
                past.deviation = {std::max(past.deviation.distance, origin.deviation.distance),
                                  std::max(past.deviation.slack, origin.deviation.slack)};
            }
        }
        auto coarser =
            coarsen(patch_of(group.members, is_on_rim), past, *finest_, options_.style, piece_size_);
        if (!coarser) {
            return {};
        }
        assert(coarser->error > 0);
        group.error = coarser->error;
        group.deviation = coarser->measured.deviation;
        for (Piece& piece : group.members) {
            piece.witnesses = std::vector<Probe>();
        }
        Result result{.lengths = std::move(coarser->lengths),
                      .witnesses = std::move(coarser->measured.witnesses)};
        number_vertices(coarser->patch, vertices_, result);
        return result;
    }

    /// Numbers the results' vertices, and makes their pieces pending.
    void take(std::span<Group> groups, std::span<Result> results) {
        size_t count = 0;
        for (const Result& result : results) {
            count += result.triangles.size();
        }
        const sp::Array<Triangle> all(count);
        const size_t first_added = vertices_.size();
        for (size_t i = 0, first = 0; i < groups.size(); first += results[i++].triangles.size()) {
            Result& result = results[i];
            if (result.lengths.empty()) {
                std::ranges::move(groups[i].members, std::back_inserter(pending_));
                continue;
            }
            if (vertices_.size() + result.added.size() >= none) {
                throw sp::Error("its levels need more than 4294967294 vertices");
            }
            const auto shifted = [first_added, shift = static_cast<uint32_t>(vertices_.size() - first_added)](
                                     uint32_t v) { return v < first_added ? v : v + shift; };
            std::ranges::transform(result.triangles, &all[first], [&](const Triangle& t) {
                return Triangle{shifted(t[0]), shifted(t[1]), shifted(t[2])};
            });
            for (const Vertex& vertex : result.added) {
                vertices_.added.push_back({vertex.position, vertex.source, shifted(vertex.point)});
            }
            add_pieces(all.buffer(), first, result.lengths, static_cast<uint32_t>(groups_.size()), pending_);
            for (Piece* piece = &pending_.back() + 1 - result.lengths.size();
                 auto& witnesses : result.witnesses) {
                piece++->witnesses = std::move(witnesses);
            }
            groups_.push_back(std::move(groups[i]));
        }
    }

    /// A group's pieces of one origin become a part.
    Levels finish() {
        // Joining the parts takes the most memory, so all but the positions go first.
        options_.style.attributes.clear();
        vertices_.points = points_ = {};
        is_pinned_ = {};
        finest_.reset();
        finest_triangles_ = {};
        groups_.push_back({std::move(pending_)}); // the roots
        Levels levels;
        std::vector<size_t> firsts; // of each group's parts
        std::vector<Triangles> runs;
        for (Group& group : groups_) {
            firsts.push_back(levels.parts.size());
            std::ranges::stable_sort(group.members, {}, &Piece::origin);
            for (size_t i = 0; i < group.members.size(); ++i) {
                Piece& piece = group.members[i];
                if (i == 0 || piece.origin != group.members[i - 1].origin) {
                    add_part(piece.origin, firsts, levels);
                }
                levels.sizes.back().triangle_count += static_cast<uint32_t>(piece.triangles.size());
                runs.push_back(std::move(piece.triangles));
            }
        }
        levels.triangles = joined(std::move(runs));
        set_spheres(vertices_, levels.triangles, levels.sizes, levels.parts);
        levels.added = std::move(vertices_.added);
        return levels;
    }

    void add_part(uint32_t origin, std::span<const size_t> firsts, Levels& levels) const {
        const auto number = static_cast<uint32_t>(levels.parts.size());
        levels.sizes.emplace_back();
        Part& part = levels.parts.emplace_back();
        if (origin != none) {
            part.error = groups_[origin].error;
            part.level = groups_[origin].level;
            part.first_child = static_cast<uint32_t>(firsts[origin]);
            part.child_count = static_cast<uint16_t>(firsts[origin + 1] - firsts[origin]);
            for (Part& child : std::span(levels.parts).subspan(part.first_child, part.child_count)) {
                child.parent = std::min(child.parent, number);
            }
        }
    }

    /// Lets go of each run once it is copied.
    static Triangles joined(std::vector<Triangles> runs) {
        std::vector<size_t> starts{0};
        for (const Triangles& run : runs) {
            starts.push_back(starts.back() + run.size());
        }
        const sp::Array<Triangle> all(starts.back());
        sp::parallel_for(runs.size(), 256, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) {
                std::ranges::copy(std::exchange(runs[i], {}), &all[starts[i]]);
            }
        });
        return Triangles(all.buffer());
    }

    Options options_;
    size_t piece_size_;
    sp::Array<uint8_t> is_pinned_; ///< by point, for the mesh's own
    sp::Array<uint32_t> points_;
    Vertices vertices_;
    sp::Array<Triangle> finest_triangles_;
    std::optional<TriangleBlocks> finest_;
    std::vector<Piece> pending_; ///< the coarsest cut so far
    std::vector<Group> groups_;
};

} // namespace

std::optional<Levels> build_levels(std::span<const glm::vec3> positions, std::span<const Triangle> triangles,
                                   std::span<const glm::vec3> pinned, Options options) {
    return Builder(positions, pinned, std::move(options)).build(triangles);
}

} // namespace lod
