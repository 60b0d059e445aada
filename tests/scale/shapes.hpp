// Generated geometry of the kinds that users bring, in tiles from which a scene of any size is laid out.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace scale {

struct Attribute {
    std::string name;
    int target = -1; ///< the morph target that it belongs to, if any
    size_t components = 0;
    bool is_bytes = false; ///< the values are stored as bytes, not as floats
    std::vector<float> values;
};

/// All tiles of a shape have the same attributes and counts.
struct Tile {
    std::vector<Attribute> attributes; ///< in the order of their targets, and POSITION first
    std::vector<uint32_t> indices;

    size_t vertex_count() const { return attributes[0].values.size() / 3; }
    size_t triangle_count() const { return indices.size() / 3; }
};

/// Makes the tile that covers the unit square at (x, z).
using Shape = Tile (*)(int x, int z);

/// A tile has 20,000 triangles, except for the 12 of "crate".
const std::map<std::string, Shape>& shapes();

} // namespace scale
