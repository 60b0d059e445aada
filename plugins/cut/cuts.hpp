// Choosing cuts by their error in the world, and making ordinary primitives of them.
#pragma once

#include <scenepress/sdk/levels.hpp>

namespace cut {

/// A primitive with its levels, if it has any.
class Source {
public:
    /// `stretch` is the most by which a placement multiplies a length.
    Source(const sp::PrimitiveView& primitive, double stretch);

    bool has_levels() const { return !parts_.empty(); }

    /// Those of its cut at `world_error`, or all of a primitive without levels.
    uint64_t triangles_at(double world_error) const;
    /// The largest that a part of that cut has, in the mesh's units.
    float error_at(double world_error) const;
    /// The cut as a primitive with an index list, whose positions' bound includes the cut's error.
    sp::Primitive cut_at(double world_error) const;

    /// Appends the errors in the world at which its cut changes.
    void list_errors(std::vector<double>& errors) const;

private:
    std::vector<uint32_t> parts_at(double world_error) const;

    sp::PrimitiveView primitive_;
    double stretch_;
    sp::View<sp::hierarchy::Part> parts_;
    std::vector<sp_part> sizes_;
};

uint64_t triangles_at(std::span<const Source> sources, double world_error);

/// The least error, from `least` on, at which they have `budget` triangles or fewer; or else that of the
/// roots.
double error_for(std::span<const Source> sources, uint64_t budget, double least);

} // namespace cut
