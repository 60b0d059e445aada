// A primitive with levels of detail holds its surface several times over. These give it once.
#pragma once

#include "../types/hierarchy.hpp"
#include "primitive.hpp"

namespace sp {

inline bool has_levels(const PrimitiveView& primitive) {
    const auto stream = primitive.find(SP_HIERARCHY);
    return stream && stream->is_side();
}

/// An element for each part, or none if the primitive has no levels.
inline View<hierarchy::Part> hierarchy_of(const PrimitiveView& primitive) {
    return has_levels(primitive) ? View<hierarchy::Part>(primitive.find(SP_HIERARCHY)->buffer)
                                 : View<hierarchy::Part>();
}

/// Whether a stream of this name moves vertices. `lod` leaves a primitive that has one flat.
inline bool deforms(std::string_view name) {
    return name == "JOINTS_0" || parse_morph_name(name).has_value();
}

/// The indices of some parts. `all` and `parts` are a primitive's, and `chosen` is in order, as a cut is.
inline View<uint32_t> indices_of_parts(const View<uint32_t>& all, std::span<const sp_part> parts,
                                       std::span<const uint32_t> chosen) {
    std::vector<size_t> starts{0};
    for (const sp_part& part : parts) {
        starts.push_back(starts.back() + size_t{3} * part.triangle_count);
    }
    size_t count = 0;
    for (const uint32_t part : chosen) {
        count += starts[part + 1] - starts[part];
    }
    if (chosen.empty() || starts[chosen.back() + 1] == count) { // they are the first, so nothing is copied
        return View<uint32_t>(all.buffer().slice(0, count * sizeof(uint32_t)));
    }
    const Array<uint32_t> indices(count);
    for (uint32_t* next = indices.data(); const uint32_t part : chosen) {
        next = std::copy(all.data() + starts[part], all.data() + starts[part + 1], next);
    }
    return View<uint32_t>(indices.buffer());
}

/// The primitive's indices, or those of its finest level if it has levels.
inline View<uint32_t> finest_indices(const PrimitiveView& primitive) {
    return has_levels(primitive) ? indices_of_parts(primitive.indices(), primitive.parts(),
                                                    hierarchy::cut_at(hierarchy_of(primitive), 0))
                                 : primitive.indices();
}

/// Sets the indices of a cut, and removes the parts and their streams. The primitive has no clusters.
inline void set_other_indices(Primitive& primitive, const View<uint32_t>& indices) {
    primitive.remove(SP_INDICES); // or the streams would stay where the cut has all triangles
    primitive.set_indices(indices.buffer());
}

/// The triangles in some parts.
inline uint64_t triangle_count(std::span<const sp_part> parts, std::span<const uint32_t> chosen) {
    uint64_t count = 0;
    for (const uint32_t part : chosen) {
        count += parts[part].triangle_count;
    }
    return count;
}

} // namespace sp
