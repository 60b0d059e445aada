// Divides a mesh into the tasks that a cluster encoder runs, at places that depend on the mesh alone.
#pragma once

#include "../common/workshop.hpp"
#include "chunk.hpp"

namespace sp::clusters {

/// The lengths of runs of triangles, one after another, that no cluster may cross. Each list is empty, or
/// adds up to all triangles.
struct Runs {
    /// Their clusters keep their order, and are together in the stream.
    std::span<const uint32_t> parts;
    /// Runs within the parts, of at most 256 triangles that are near each other already.
    std::span<const uint32_t> meshlets;
};

/// Of some clusters.
struct Totals {
    size_t clusters = 0;
    size_t vertices = 0;
    size_t triangles = 0;
    uint32_t max_vertices = 0;
    uint32_t max_triangles = 0;

    void add_cluster(uint32_t vertex_count, uint32_t triangle_count) {
        add({1, vertex_count, triangle_count, vertex_count, triangle_count});
    }

    void add(const Totals& more) {
        *this = {clusters + more.clusters, vertices + more.vertices, triangles + more.triangles,
                 std::max(max_vertices, more.max_vertices), std::max(max_triangles, more.max_triangles)};
    }
};

/// What rounding made of a mesh.
struct Rounded {
    Box box;
    Losses losses;
};

/// A piece is some chunks of one part. Pieces are in the order of their parts.
class Pieces {
public:
    /// Keeps the spans. The mesh has fewer than 2^32 triangles.
    Pieces(const Mesh& mesh, const Runs& runs);

    size_t size() const { return pieces_.size(); }
    size_t part_count() const { return part_starts_.size() - 1; }
    size_t part_of(size_t piece) const { return pieces_[piece].part; }

    using Visitor = std::function<void(size_t piece, const Chunk& chunk)>;

    /// Visits each piece's chunks in order, and the pieces on any threads. `box` must hold the triangles.
    Rounded load_each(const Box& box, const Rounding& rounding, const common::Workshop& workshop,
                      const Visitor& visit) const;

private:
    struct Piece {
        size_t part = 0;
        std::vector<size_t> starts; ///< of each chunk's triangles, and the end of the last
    };

    void cut_part(size_t part);
    void gather_meshlets(size_t part, std::span<const uint32_t>& meshlets);
    common::Storage<uint32_t> curve_order(const Box& box, const common::Workshop& workshop) const;

    Mesh mesh_;
    bool has_meshlets_;
    std::vector<size_t> part_starts_; ///< and the end of the last
    std::vector<Piece> pieces_;
};

} // namespace sp::clusters
