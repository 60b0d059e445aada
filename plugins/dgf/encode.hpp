// Encodes a mesh as the stream that docs/format.md lays out. It knows no host.
#pragma once

#include "../clusters/packer.hpp"
#include "../clusters/pieces.hpp"

#include <scenepress/abi.h>

namespace sp::dgf {

using namespace clusters;

struct Options {
    uint32_t max_triangles = 64;
    Effort effort = Effort::normal;
    /// Leaves to float blocks only the triangles that no DGF block can hold, and none for the sake of size.
    bool avoids_floats = false;
};

struct Encoded {
    const char* type = nullptr;
    sp_params params{};
    common::Storage<uint32_t> stream;
    common::Storage<uint32_t> sources; ///< the mesh's index for each vertex of each block
    std::vector<sp_part> parts;        ///< one if none was given
    size_t float_triangles = 0;
    Losses losses;
};

/// Encodes the triangles that repeat no vertex, of which there must be one, and at most 2^29 in all. `box`
/// must hold them, their indices must be in range and their positions finite. The result is the same on any
/// threads.
Encoded encode(const Mesh& mesh, const Box& box, const Runs& runs, const Rounding& rounding,
               const Options& options, const common::Workshop& workshop = {});

} // namespace sp::dgf
