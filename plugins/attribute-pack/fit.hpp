// Finds the cheapest packed form of a block's fields, eight fields at a time.
#pragma once

#include <cstdint>

namespace sp::packed {

inline constexpr uint32_t lanes = 8;
inline constexpr uint32_t max_vertices = 64;

/// One number for each of the eight fields.
struct alignas(32) Row {
    int32_t lane[lanes];
};

/// A block's vertices, in consecutive groups that each get their own step.
struct Groups {
    uint32_t count = 0;
    uint8_t starts[max_vertices + 1]; ///< and the end of the last
};

/// The part of a least-squares fit to the positions that all fields share.
struct Basis {
    Groups groups;
    const uint16_t* grid[3];                     ///< readable up to a multiple of 4
    alignas(16) float centered[max_vertices][4]; ///< each vertex less its group's mean
    float inverse[3][3];                         ///< of their covariance
    float reach;                                 ///< the longest side of a group's box
};

/// `basis.groups` and `basis.grid` must be set.
void solve_basis(Basis& basis);

/// The members are those of SpPackedField.
struct Fit {
    Row bits; ///< in the record, but for the widths and the flag that every field has
    Row residue_width;
    Row step_width;
    Row base;
    Row slope_width; ///< 0 without a slope
    Row slope_shift;
    Row slope[3];
    Row steps[max_vertices];
    Row residues[max_vertices];
};

/// Fits each lane with or without a slope, whichever takes fewer bits. Steps and residues may have stray bits
/// above their widths.
void fit_fields(const Basis& basis, const Row& widths, const Row* values, Fit& fit);

} // namespace sp::packed
