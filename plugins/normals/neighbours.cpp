#include "neighbours.hpp"

#include "../common/fans.hpp"
#include "../common/levels.hpp"

#include <glm/matrix.hpp>

#include <set>

namespace normals {
namespace {

using namespace common;

constexpr uint32_t none = UINT32_MAX;

/// A point on an open edge of a primitive.
struct RimPoint {
    glm::dvec3 place;   ///< in the space
    glm::vec3 position; ///< in the mesh
    size_t member;
    double rounding;         ///< how far it may be from where it was meant to be
    double reach = INFINITY; ///< a small share of its shortest edge
    size_t junction = 0;
};

/// A triangle with a corner on the rim.
struct RimTriangle {
    Triangle vertices;
    std::array<glm::vec3, 3> positions;
    std::array<uint32_t, 3> points; ///< among the rim's, or `none`
};

struct Rim {
    std::vector<RimPoint> points;
    std::vector<RimTriangle> triangles;
};

/// How far rounding to floats may have moved a point, in its mesh and in its node's transform.
double rounding_at(const glm::dmat4& transform, const glm::dvec3& position) {
    double magnitude = glm::length(glm::dvec3(transform[3]));
    for (int axis = 0; axis < 3; ++axis) {
        magnitude += glm::length(glm::dvec3(transform[axis])) * std::abs(position[axis]);
    }
    return magnitude * 0x1p-21;
}

void limit_reaches(Rim& rim, const glm::dmat3& transform) {
    for (const auto& [vertices, positions, points] : rim.triangles) {
        for (size_t c = 0; c < 3; ++c) {
            const size_t next = (c + 1) % 3;
            const double length =
                glm::length(transform * (glm::dvec3(positions[next]) - glm::dvec3(positions[c])));
            for (const uint32_t point : {points[c], points[next]}) {
                if (point != none && length > 0) {
                    rim.points[point].reach = std::min(rim.points[point].reach, length / 16);
                }
            }
        }
    }
}

Rim find_rim(const sp::PrimitiveView& primitive, const glm::dmat4& transform, size_t member) {
    if (!primitive.is_triangles() || !primitive.has("POSITION")) {
        return {};
    }
    const auto positions = primitive.read<glm::vec3>("POSITION");
    const auto [triangles, sources] =
        compact(Triangles(sp::finest_indices(primitive).buffer()), positions.size());
    const auto used = generate(sources.size(), [&](size_t v) { return positions[sources[v]] + 0.0F; });
    const auto first = first_equal(Rows(used.buffer(), sizeof(glm::vec3)), used.size());
    // Inside a surface, each edge that leaves a point is matched by one that comes back.
    std::vector<uint64_t> balance(used.size());
    for (const Triangle& triangle : triangles) {
        const Triangle t = renamed(triangle, first);
        for (int c = 0; c < 3; ++c) {
            balance[t[c]] += mix(mix(1, t[(c + 1) % 3]), 0) - mix(mix(1, t[(c + 2) % 3]), 0);
        }
    }
    Rim rim;
    std::vector<uint32_t> numbers(used.size(), none);
    for (size_t v = 0; v < used.size(); ++v) {
        const glm::dvec3 place = transform * glm::dvec4(used[v], 1);
        if (balance[v] != 0 && std::isfinite(place.x + place.y + place.z)) {
            numbers[v] = static_cast<uint32_t>(rim.points.size());
            rim.points.push_back({place, used[v], member, rounding_at(transform, used[v])});
        }
    }
    for (const Triangle& triangle : triangles) {
        const Triangle points = renamed(renamed(triangle, first), numbers);
        if (points != Triangle{none, none, none}) {
            rim.triangles.push_back({renamed(triangle, sources),
                                     {used[triangle[0]], used[triangle[1]], used[triangle[2]]},
                                     points});
        }
    }
    limit_reaches(rim, glm::dmat3(transform));
    return rim;
}

bool coincide(const RimPoint& a, const RimPoint& b) {
    return glm::distance(a.place, b.place) <= std::min({std::max(a.rounding, b.rounding), a.reach, b.reach});
}

/// The points of several primitives at one place.
using Junction = std::vector<const RimPoint*>;

/// Also sets the points' numbers among them.
std::vector<Junction> find_junctions(std::span<Rim> rims) {
    // Both limits keep the time linear on a pile of coincident primitives.
    constexpr size_t most_candidates = 32;
    constexpr size_t most_points = 64;
    // Along a slanted line, points that are next to each other in order are the only ones that can coincide.
    const glm::dvec3 line(0.7548776662, 0.5698402910, 0.3247179572);
    std::vector<std::pair<double, RimPoint*>> order;
    for (Rim& rim : rims) {
        for (RimPoint& point : rim.points) {
            order.emplace_back(glm::dot(point.place, line), &point);
        }
    }
    std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });

    std::vector<Junction> junctions;
    for (const auto& [along, point] : order) {
        point->junction = junctions.size();
        for (size_t back = 1; back <= std::min(junctions.size(), most_candidates); ++back) {
            if (coincide(*junctions[junctions.size() - back][0], *point)) {
                point->junction -= back;
                break;
            }
        }
        junctions.resize(std::max(junctions.size(), point->junction + 1));
        junctions[point->junction].push_back(point);
    }
    for (Junction& junction : junctions) {
        junction.resize(junction.size() > most_points ? 1 : junction.size());
    }
    return junctions;
}

/// Hands the triangles on each rim of a space to the other members that they touch.
class Exchange {
public:
    Exchange(const sp::SceneView& scene, const Space& space)
        : scene_(scene), space_(space), rims_(space.size()) {
        sp::parallel_each(space.size(), [&](size_t i) {
            rims_[i] = find_rim(scene.primitive(space[i].primitive), space[i].transform, i);
        });
        junctions_ = find_junctions(rims_);
    }

    void give(size_t giver, std::span<Neighbours> all) const {
        std::vector<Copy> copies;
        for (const RimTriangle& triangle : rims_[giver].triangles) {
            for (const size_t taker : touched_by(giver, triangle)) {
                Neighbours& neighbours = all[space_[taker].primitive];
                neighbours.to_space = glm::dmat3(space_[taker].transform);
                const bool flips = (glm::determinant(space_[giver].transform) < 0) !=
                                   (glm::determinant(space_[taker].transform) < 0);
                for (const size_t corner : flips ? std::array{0, 2, 1} : std::array{0, 1, 2}) {
                    if (space_[giver].mesh == space_[taker].mesh) {
                        copies.push_back({&neighbours, neighbours.corners.size(), triangle.vertices[corner]});
                    }
                    neighbours.corners.push_back(position_for(taker, giver, triangle, corner));
                }
            }
        }
        copy_moves(scene_.primitive(space_[giver].primitive), copies);
    }

private:
    /// A vertex that became a corner among the neighbours of a primitive of its own mesh.
    struct Copy {
        Neighbours* neighbours;
        size_t corner;
        uint32_t vertex;
    };

    static void copy_moves(const sp::PrimitiveView& primitive, std::span<const Copy> copies) {
        for (const sp::Stream& stream : primitive.streams()) {
            if (!copies.empty() && sp::is_morph_of(stream.name, "POSITION")) {
                const auto moves = primitive.read<glm::vec3>(stream.name);
                for (const auto& [neighbours, corner, vertex] : copies) {
                    std::vector<glm::vec3>& list = neighbours->moves[stream.name];
                    list.resize(corner, glm::vec3(0));
                    list.push_back(moves[vertex]);
                }
            }
        }
    }

    std::span<const RimPoint* const> junction_at(size_t member, uint32_t point) const {
        return point == none ? std::span<const RimPoint* const>()
                             : junctions_[rims_[member].points[point].junction];
    }

    std::set<size_t> touched_by(size_t member, const RimTriangle& triangle) const {
        std::set<size_t> members;
        for (const uint32_t point : triangle.points) {
            const auto junction = junction_at(member, point);
            for (const RimPoint* other : junction.first(junction.size() > 1 ? junction.size() : 0)) {
                members.insert(other->member);
            }
        }
        members.erase(member);
        return members;
    }

    glm::vec3 position_for(size_t taker, size_t giver, const RimTriangle& triangle, size_t corner) const {
        const auto junction = junction_at(giver, triangle.points[corner]);
        if (const auto own = std::ranges::find(junction, taker, &RimPoint::member); own != junction.end()) {
            return (*own)->position;
        }
        const glm::dvec4 place = junction.empty()
                                     ? space_[giver].transform * glm::dvec4(triangle.positions[corner], 1)
                                     : glm::dvec4(junction[0]->place, 1);
        return glm::inverse(space_[taker].transform) * place;
    }

    const sp::SceneView& scene_;
    const Space& space_;
    std::vector<Rim> rims_;
    std::vector<Junction> junctions_;
};

} // namespace

std::vector<Neighbours> find_neighbours(const sp::SceneView& scene, std::span<const Space> spaces) {
    std::vector<Neighbours> all(scene.primitive_count());
    sp::parallel_each(spaces.size(), [&](size_t i) {
        if (spaces[i].size() > 1) {
            const Exchange exchange(scene, spaces[i]);
            for (size_t member = 0; member < spaces[i].size(); ++member) {
                exchange.give(member, all);
            }
        }
    });
    return all;
}

} // namespace normals
