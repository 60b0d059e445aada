#include "block.hpp"

#include <algorithm>
#include <utility>

namespace sp::dgf {

namespace {

/// Fills blocks with the triangles that add the fewest vertices.
class FloatPacker {
public:
    FloatPacker(const Chunk& chunk, std::span<const uint16_t> triangles)
        : chunk_(chunk), rest_(triangles), is_left_(chunk.triangles.size()),
          is_in_block_(chunk.points.size()) {
        for (const uint16_t triangle : triangles) {
            is_left_[triangle] = 1;
        }
    }

    bool is_done() const { return rest_.empty(); }

    void append(BlockList& list, uint32_t triangle_limit) {
        uint8_t corners[glsl::sp_dgf_float_max_triangles][3];
        uint32_t count = 0;
        for (; count < triangle_limit && !is_done(); ++count) {
            const uint16_t triangle = best_triangle();
            if (vertices_.size() + new_vertices(triangle) > glsl::sp_dgf_float_max_vertices) {
                break;
            }
            take(triangle, corners[count]);
        }
        std::array<glm::vec3, glsl::sp_dgf_float_max_vertices> positions{};
        for (size_t v = 0; v < vertices_.size(); ++v) {
            positions[v] = chunk_.positions[vertices_[v]];
            list.sources.push_back(chunk_.sources[vertices_[v]]);
            is_in_block_[vertices_[v]] = 0;
        }
        list.blocks.push_back(float_block({positions.data(), vertices_.size()}, {corners, count}));
        list.culling.push_back(0);
        vertices_.clear();
        neighbors_.clear();
    }

private:
    uint32_t new_vertices(uint16_t triangle) const {
        const auto& corners = chunk_.triangles[triangle].corners;
        return 3U - is_in_block_[corners[0]] - is_in_block_[corners[1]] - is_in_block_[corners[2]];
    }

    /// Among those across the block's edges, and the next ones along the curve.
    uint16_t best_triangle() const {
        constexpr size_t window = 48;
        uint16_t best = rest_.front();
        for (const auto candidates :
             {std::span<const uint16_t>(neighbors_), rest_.first(std::min(rest_.size(), window))}) {
            for (const uint16_t triangle : candidates) {
                best =
                    is_left_[triangle] != 0 && new_vertices(triangle) < new_vertices(best) ? triangle : best;
            }
        }
        return best;
    }

    void take(uint16_t triangle, uint8_t* corners) {
        for (int corner = 0; corner < 3; ++corner) {
            const uint16_t vertex = chunk_.triangles[triangle].corners[corner];
            corners[corner] = static_cast<uint8_t>(std::ranges::find(vertices_, vertex) - vertices_.begin());
            if (std::exchange(is_in_block_[vertex], 1) == 0) {
                vertices_.push_back(vertex);
            }
            neighbors_.push_back(chunk_.triangles[triangle].twins[corner] / 4);
        }
        is_left_[triangle] = 0;
        while (!rest_.empty() && is_left_[rest_.front()] == 0) {
            rest_ = rest_.subspan(1);
        }
    }

    const Chunk& chunk_;
    std::span<const uint16_t> rest_; ///< from the first triangle that is left
    std::vector<uint8_t> is_left_;
    std::vector<uint8_t> is_in_block_;
    std::vector<uint16_t> vertices_;
    std::vector<uint16_t> neighbors_;
};

} // namespace

void append_float_blocks(BlockList& list, const Chunk& chunk, std::span<uint16_t> triangles,
                         uint32_t triangle_limit) {
    if (triangles.empty()) {
        return;
    }
    std::ranges::sort(triangles); // back into the curve's order
    for (FloatPacker packer(chunk, triangles); !packer.is_done();) {
        packer.append(list, std::min(triangle_limit, glsl::sp_dgf_float_max_triangles));
    }
}

} // namespace sp::dgf
