#include "shapes.hpp"

#include "mountains.hpp"

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <random>

namespace scale {
namespace {

using glm::vec2;
using glm::vec3;
using glm::vec4;

constexpr size_t tile_triangles = 20000;

struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
};

struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;

    /// A sheet of quads, whose vertices are `make(column, row)`.
    template <class Make>
    void add_sheet(uint32_t columns, uint32_t rows, const Make& make) {
        for (uint32_t row = 0; row <= rows; ++row) {
            for (uint32_t column = 0; column <= columns; ++column) {
                const auto v = static_cast<uint32_t>(vertices.size());
                const uint32_t below = v + columns + 1;
                vertices.push_back(make(column, row));
                if (column < columns && row < rows) {
                    indices.insert(indices.end(), {v, below, v + 1, v + 1, below, below + 1});
                }
            }
        }
    }

    template <class Get>
    Attribute attribute(const std::string& name, const Get& get, int target = -1) const {
        constexpr int components = std::invoke_result_t<Get, Vertex>::length();
        Attribute result{name, target, components};
        for (const Vertex& vertex : vertices) {
            const auto value = get(vertex);
            result.values.insert(result.values.end(), &value.x, &value.x + components);
        }
        return result;
    }

    Tile untextured() const {
        return {{attribute("POSITION", [](const Vertex& v) { return v.position; }),
                 attribute("NORMAL", [](const Vertex& v) { return v.normal; })},
                indices};
    }

    Tile textured() const {
        Tile tile = untextured();
        tile.attributes.push_back(attribute("TANGENT", [](const Vertex& v) {
            return vec4(glm::normalize(glm::cross(v.normal, vec3(0.1f, 0, 1))), 1);
        }));
        tile.attributes.push_back(attribute("TEXCOORD_0", [](const Vertex& v) { return v.uv; }));
        return tile;
    }
};

class Random {
public:
    Random(int x, int z) : engine_(x * 65536 + z) {}

    size_t below(size_t limit) { return engine_() % limit; }
    float unit() { return static_cast<float>(engine_() >> 8) * 0x1p-24f; }
    vec3 point() { return {unit(), unit(), unit()}; }
    vec3 direction() { return glm::normalize(point() - 0.5f); }

private:
    std::mt19937 engine_;
};

/// Rolling ground with a fine ripple. Neighbouring tiles repeat the vertices of their common border.
Mesh ground(int x, int z) {
    constexpr uint32_t side = 100;
    Mesh mesh;
    mesh.add_sheet(side, side, [&](uint32_t column, uint32_t row) {
        const vec2 p = vec2(x * side + column, z * side + row) / float{side};
        const float hill = p.x * 3 + p.y * 2;
        const float ripple = p.x * 61 - p.y * 83;
        const vec2 slope = 0.1f * std::cos(hill) * vec2(3, 2) + 0.002f * std::cos(ripple) * vec2(61, -83);
        return Vertex{{p.x, 0.1f * std::sin(hill) + 0.002f * std::sin(ripple), p.y},
                      glm::normalize(vec3(-slope.x, 1, -slope.y)),
                      p / 8.0f};
    });
    return mesh;
}

Tile terrain(int x, int z) {
    return ground(x, z).textured();
}

/// As scanners write it: positions alone.
Tile scan(int x, int z) {
    Tile tile = ground(x, z).untextured();
    tile.attributes.pop_back();
    return tile;
}

/// As in STL files: shuffled triangles, each with three vertices of its own and its face's normal.
Tile soup(int x, int z) {
    const Mesh source = ground(x, z);
    std::vector<size_t> order(tile_triangles);
    std::iota(order.begin(), order.end(), 0);
    Random random(x, z);
    Mesh mesh;
    for (size_t i = 0; i < order.size(); ++i) {
        std::swap(order[i], order[i + random.below(order.size() - i)]);
        const auto corner = [&](size_t c) {
            return source.vertices[source.indices[order[i] * 3 + c]].position;
        };
        const vec3 normal = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
        for (size_t c = 0; c < 3; ++c) {
            mesh.indices.push_back(mesh.vertices.size());
            mesh.vertices.push_back({corner(c), normal});
        }
    }
    return mesh.untextured();
}

/// Folded leaves of four triangles, which share no vertex and one texture.
Tile foliage(int x, int z) {
    Random random(x, z);
    Mesh mesh;
    while (mesh.indices.size() < tile_triangles * 3) {
        const vec3 stem = vec3(x, 0, z) + random.point();
        const vec3 along = random.direction();
        const vec3 across = glm::normalize(glm::cross(along, random.direction()));
        const vec3 up = glm::cross(along, across);
        mesh.add_sheet(2, 1, [&](uint32_t column, uint32_t row) {
            const float side = static_cast<float>(column) - 1;
            return Vertex{stem + 0.01f * (across * side + along * (3.0f * row) + up * std::abs(side) * 0.3f),
                          glm::normalize(up - across * side * 0.3f), vec2(column / 2.0f, row)};
        });
    }
    return mesh.textured();
}

/// Pipes along the axes: slivers for walls, and flat rings with hard edges for ends.
Tile cad(int x, int z) {
    constexpr uint32_t sides = 25;
    Random random(x, z);
    Mesh mesh;
    while (mesh.indices.size() < tile_triangles * 3) {
        const vec3 start = vec3(x, 0, z) + glm::round(random.point() * 32.0f) / 32.0f;
        const size_t axis = random.below(3);
        const float radius = 0.002f * static_cast<float>(1 + random.below(8));
        const float length = random.unit();
        const vec2 outline[]{{1, 0}, {1, length}, {0.8f, length}, {0.8f, 0}};
        const vec2 normals[]{{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
        for (uint32_t face = 0; face < 4; ++face) {
            mesh.add_sheet(sides, 1, [&](uint32_t column, uint32_t row) {
                const float angle =
                    2 * std::numbers::pi_v<float> * static_cast<float>(column % sides) / sides;
                const auto turned = [&](vec2 p) {
                    const vec3 v(p.y, p.x * std::sin(angle), p.x * std::cos(angle));
                    return vec3(v[axis], v[(axis + 1) % 3], v[(axis + 2) % 3]);
                };
                return Vertex{start + turned(outline[(face + row) % 4] * vec2(radius, 1)),
                              turned(normals[face])};
            });
        }
    }
    return mesh.untextured();
}

/// Each vertex follows the four joints at the corners of its cell in an 8 by 8 lattice.
Tile skinned(int x, int z) {
    const Mesh mesh = ground(x, z);
    const auto cell = [&](const Vertex& v) {
        return (vec2(v.position.x, v.position.z) - vec2(x, z)) * 6.99f;
    };
    Tile tile = mesh.textured();
    tile.attributes.push_back(mesh.attribute("JOINTS_0", [&](const Vertex& v) {
        return glm::dot(glm::floor(cell(v)), vec2(1, 8)) + vec4(0, 1, 8, 9);
    }));
    tile.attributes.back().is_bytes = true;
    tile.attributes.push_back(mesh.attribute("WEIGHTS_0", [&](const Vertex& v) {
        const vec2 f = glm::fract(cell(v));
        return vec4((1 - f.x) * (1 - f.y), f.x * (1 - f.y), (1 - f.x) * f.y, f.x * f.y);
    }));
    return tile;
}

/// As in a face rig: 32 targets, each of which moves the positions and normals of about a fifth of the mesh.
Tile morph(int x, int z) {
    const Mesh mesh = ground(x, z);
    Random random(x, z);
    Tile tile = mesh.textured();
    for (int target = 0; target < 32; ++target) {
        const vec3 center = vec3(x, 0, z) + random.point() * vec3(1, 0, 1);
        const vec3 direction = random.direction();
        const auto move = [&](const Vertex& v) {
            const float nearness = 0.3f - glm::distance(v.position, center);
            return nearness > 0 ? direction * nearness * nearness : vec3(0);
        };
        tile.attributes.push_back(mesh.attribute("POSITION", move, target));
        tile.attributes.push_back(mesh.attribute("NORMAL", move, target));
    }
    return tile;
}

Tile crate(int x, int z) {
    const vec3 half_size = Random(x, z).point() * 0.4f + 0.1f;
    Mesh mesh;
    for (int face = 0; face < 6; ++face) {
        mesh.add_sheet(1, 1, [&](uint32_t column, uint32_t row) {
            const auto turned = [&](vec3 v) {
                v *= face < 3 ? vec3(1) : vec3(-1, -1, 1);
                return vec3(v[face % 3], v[(face + 1) % 3], v[(face + 2) % 3]);
            };
            const vec3 corner = turned(vec3(1, row, column) * 2.0f - 1.0f);
            return Vertex{vec3(x, 0, z) + corner * half_size, turned({1, 0, 0}), vec2(column, row)};
        });
    }
    return mesh.textured();
}

} // namespace

const std::map<std::string, Shape>& shapes() {
    static const std::map<std::string, Shape> all{
        {"terrain", terrain}, {"scan", scan},   {"soup", soup},   {"foliage", foliage},    {"cad", cad},
        {"skinned", skinned}, {"morph", morph}, {"crate", crate}, {"mountains", mountains}};
    return all;
}

} // namespace scale
