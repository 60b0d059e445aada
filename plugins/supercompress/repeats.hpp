// Finds earlier triangles of a unit that a triangle may be a copy of, moved, turned or mirrored.
#pragma once

#include <scenepress/supercompress/unit.hpp>

namespace sp::supercompress {

class RepeatFinder {
public:
    struct Match {
        uint32_t original; ///< the corner that stands for the given one
        bool is_mirrored;
    };

    /// The unit must have its twins. `uvs` may be null.
    RepeatFinder(const Unit& unit, const Vector<Words>* uvs);

    /// Corners must be asked for in order. The result is valid until the next call.
    const std::vector<Match>& find(uint32_t corner);

private:
    uint32_t edge_key(uint32_t edge) const;
    uint32_t shape_key(uint32_t corner) const { return shapes_[corner / 4]; }
    uint32_t uv_key(uint32_t first) const;
    uint32_t& slot(uint32_t key) { return table_[key * 0x9e3779b1 >> shift_]; }
    void add_congruent(uint32_t corner, uint32_t original);

    const Unit& unit_;
    const Vector<Words>* uvs_;
    std::vector<float> lengths_;   ///< of each edge
    std::vector<uint32_t> shapes_; ///< for each triangle, a hash of those
    std::vector<uint32_t> table_;  ///< the latest edge for each key
    int shift_;
    uint32_t entered_ = 0; ///< the corners that are in the table
    std::vector<Match> matches_;
};

} // namespace sp::supercompress
