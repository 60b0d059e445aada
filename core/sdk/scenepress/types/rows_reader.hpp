// Finds the rows of all a cluster's vertices at once, for the CPU.
#pragma once

#include "strip_reader.hpp"

namespace sp::rows {

/// The bit at which each vertex's row starts.
using Places = std::array<uint32_t, strip::max_vertices>;

/// A cluster's rows, with or without repeats before them.
struct List {
    glsl::SpData data;
    uint32_t start; ///< of the repeats, or else of the rows
    uint32_t vertex_count;
    uint32_t row_width;
    bool has_repeats;

    /// For untrusted bytes, of which 16 must be readable from the start. Beyond any stream if the repeats are
    /// invalid.
    uint64_t end() const {
        if (!has_repeats) {
            return uint64_t{start} + vertex_count * row_width;
        }
        const glsl::SpRepeats repeats = glsl::sp_repeats(data, start, vertex_count);
        const bool is_valid = glsl::sp_rank(repeats.firsts, vertex_count) == repeats.flagged;
        return is_valid ? uint64_t{repeats.end} + repeats.rows * row_width : UINT64_MAX;
    }

    Places places() const {
        Places result;
        if (has_repeats) {
            const glsl::SpRepeats repeats = glsl::sp_repeats(data, start, vertex_count);
            auto firsts = std::bit_cast<uint64_t>(repeats.firsts);
            const uint32_t mask = glsl::sp_mask(repeats.width);
            for (uint32_t v = 0, next = 0; v < vertex_count; ++v, next += firsts & 1, firsts >>= 1) {
                const uint32_t reference =
                    strip::bits_from(data, repeats.references + (v - next) * repeats.width) & mask;
                const uint32_t is_first = 0 - (firsts & 1); // as a mask, since no processor foresees it
                result[v] =
                    repeats.end +
                    ((next & is_first) | (std::min(reference, repeats.rows - 1) & ~is_first)) * row_width;
            }
        } else {
            for (uint32_t v = 0; v < result.size(); ++v) {
                result[v] = start + v * row_width;
            }
        }
        return result;
    }
};

} // namespace sp::rows
