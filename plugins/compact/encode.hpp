// Encodes a mesh as the stream that docs/compact.md lays out. It knows no host.
#pragma once

#include "../attribute-pack/attributes.hpp"
#include "../clusters/packer.hpp"
#include "../clusters/pieces.hpp"

#include <scenepress/abi.h>

namespace sp::compact {

using namespace clusters;

struct Options {
    /// Three rounds of 32 lanes, and nearly all that 64 vertices of a surface can have.
    uint32_t max_triangles = 96;
    Effort effort = Effort::normal;
    /// Gives each record its first element, for attributes that stay in streams of their own.
    bool numbers_elements = false;
};

struct Encoded {
    sp_params params{};
    common::Storage<uint32_t> stream;
    common::Storage<uint32_t> sources;     ///< with `numbers_elements`, the mesh's index for each element
    std::vector<sp_part> parts;            ///< one if none was given
    std::vector<uint64_t> attribute_bytes; ///< each one's share of the stream
    Losses losses;
};

/// Encodes the triangles that repeat no vertex, of which there must be one, with the `attributes` of their
/// vertices. There are none of those with `numbers_elements`. `box` must hold the triangles, their indices
/// must be in range and their positions finite. The result is the same on any threads.
Encoded encode(const Mesh& mesh, std::span<const packed::Attribute> attributes, const Box& box,
               const Runs& runs, const Rounding& rounding, const Options& options,
               const common::Workshop& workshop = {});

} // namespace sp::compact
