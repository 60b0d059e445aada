#pragma once

#include "search.hpp"
#include "survey.hpp"

namespace precision {

/// A scene's shapes, with their details found and their triangles ready for `find_meetings`.
struct Surfaces {
    struct Wanted {
        bool detail = true;
        bool contacts = true;
        Sought sought = Sought::all;
    };

    /// The outlines of `found` must have their exponents. It and `placements` must outlive this.
    Surfaces(const sp::SceneView& scene, const Survey& found, std::span<const sp_placement> placements,
             Wanted wanted);

    Neighborhood neighborhood;
    std::vector<Shape> shapes; ///< those that stand in a pile are fixed
};

} // namespace precision
