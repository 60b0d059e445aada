// Writes a cluster's attributes as the record of scenepress.packed/2 that docs/packed.md lays out. It is safe
// for any values, and the same ones always give the same bytes.
#pragma once

#include "packed.hpp"
#include "packed_fit.hpp"

#include <cassert>

namespace sp::packed {

/// One attribute of a cluster's vertices.
struct Fields {
    uint32_t count = 0; ///< 1 to 4
    glm::uvec4 widths{0};
    std::array<Column<uint32_t>, SP_MAX_FIELDS> values{}; ///< bits above their widths are ignored
};

/// Room for a record with this many fields in all, and for what a BitWriter clears after it.
constexpr size_t max_record_size(size_t fields) {
    return 16 + fields * (8 + rows::max_rows * sizeof(uint32_t));
}

/// Bit v - 1 is set where no triangle joins the vertices below v to the others.
inline uint64_t find_island_starts(const sp_cluster& cluster) {
    uint64_t joined = 0;
    for (uint32_t t = 0; t < cluster.header.triangle_count; ++t) {
        const auto [a, b, c] = cluster.triangles[t];
        const uint64_t below_a = (uint64_t{1} << a) - 1;
        joined |= (below_a ^ ((uint64_t{1} << b) - 1)) | (below_a ^ ((uint64_t{1} << c) - 1));
    }
    return ~joined & ((uint64_t{1} << (cluster.header.vertex_count - 1)) - 1);
}

class RecordWriter {
public:
    /// Starts a record at a whole byte. Of the cluster it reads the counts, the grid and the triangles.
    RecordWriter(const sp_cluster& cluster, BitWriter& out) : out_(out) {
        const uint32_t count = cluster.header.vertex_count;
        assert(count >= 1 && count <= rows::max_rows && out.size() % 8 == 0);
        const uint64_t starts = find_island_starts(cluster);
        out.put_low(starts << 1 | (starts != 0 ? 1 : 0), starts != 0 ? count : 1);
        whole_.divide(cluster, 0);
        if (starts != 0) {
            islands_.divide(cluster, starts);
        }
    }

    /// Appends the next attribute, in whichever form is the smallest. Returns its bits.
    size_t add(const Fields& fields) {
        const size_t start = out_.size();
        Table whole;
        Table by_island;
        whole.fit(whole_, fields);
        const Table* best = &whole;
        if (islands_.count > 0 && islands_.count * glsl::sp_sum(fields.widths) < whole.bits) {
            by_island.fit(islands_, fields);
            best = by_island.bits < whole.bits ? &by_island : best;
        }
        // Repeats take a decoder longer, so they must save a little more than nothing.
        const uint32_t repeats_cost = glsl::sp_sum(fields.widths) + whole_.vertex_count / 2;
        if (best->bits > repeats_cost + whole_.vertex_count) {
            rows::Rows level = rows_of(whole.levels(), fields.count);
            if (level.find_repeats(best->bits - repeats_cost)) {
                write(glsl::sp_packed2_has_repeats, 1, whole.levels(), fields, level);
                return out_.size() - start;
            }
        }
        rows::Rows residues = rows_of(best->chosen, fields.count);
        const bool is_whole = best == &whole;
        write(is_whole ? 0 : glsl::sp_packed2_by_island, is_whole ? 1 : islands_.count, best->chosen, fields,
              residues);
        return out_.size() - start;
    }

    /// Appends it in the form that `hint_for` found in an earlier record, which saves the search. Any hint
    /// keeps the values, but one that is not from this writer may take four times the room.
    void add_as(const Fields& fields, uint32_t hint) {
        const bool by_island = islands_.count > 0 && (hint & glsl::sp_packed2_by_island) != 0;
        const bool has_repeats = (hint & glsl::sp_packed2_has_repeats) != 0;
        const Groups& groups = by_island ? islands_ : whole_;
        std::array<Fit, SP_MAX_FIELDS> fits;
        Fit sloped;
        for (uint32_t f = 0; f < fields.count; ++f) {
            const Fitter fitter(groups, fields.values[f], fields.widths[static_cast<int>(f)]);
            (hint >> (2 + f) & 1) != 0 ? fitter.fit_slopes(fits[f]) : fitter.fit_level(fits[f]);
            if (f >= 2 && !has_repeats && fitter.fit_sloped(fits[f], sloped)) {
                fits[f] = sloped;
            }
        }
        const Fits chosen{fits.data(), &fits[1], &fits[2], &fits[3]};
        rows::Rows residues = rows_of(chosen, fields.count);
        const uint32_t flags =
            (by_island ? glsl::sp_packed2_by_island : 0) |
            (has_repeats && residues.find_repeats(UINT32_MAX) ? glsl::sp_packed2_has_repeats : 0);
        write(flags, groups.count, chosen, fields, residues);
    }

    /// Four bits: the table's flags, and which of its first two fields have slopes.
    static uint32_t hint_for(const glsl::SpTable& table) {
        return table.flags | (table.slope_widths.x != 0 ? 4 : 0) | (table.slope_widths.y != 0 ? 8 : 0);
    }

private:
    using Fits = std::array<const Fit*, SP_MAX_FIELDS>;

    /// Each field with or without slopes, whichever takes fewer bits.
    struct Table {
        void fit(const Groups& groups, const Fields& fields) {
            for (uint32_t f = 0; f < fields.count; ++f) {
                const uint32_t width = fields.widths[static_cast<int>(f)];
                const Fitter fitter(groups, fields.values[f], width);
                fitter.fit_level(level[f]);
                chosen[f] = fitter.fit_sloped(level[f], sloped[f]) ? &sloped[f] : &level[f];
                bits += chosen[f]->bits(groups) + width * groups.count;
            }
        }

        Fits levels() const { return {level.data(), &level[1], &level[2], &level[3]}; }

        std::array<Fit, SP_MAX_FIELDS> level;
        std::array<Fit, SP_MAX_FIELDS> sloped;
        Fits chosen{};
        uint32_t bits = 0;
    };

    rows::Rows rows_of(const Fits& fits, uint32_t count) const {
        rows::Rows result(whole_.vertex_count);
        for (const Fit* fit : std::span(fits).first(count)) {
            result.add(fit->residues, fit->residue_width);
        }
        return result;
    }

    void write(uint32_t flags, uint32_t planes, const Fits& all_fits, const Fields& fields,
               rows::Rows& residues) {
        const auto fits = std::span(all_fits).first(fields.count);
        out_.put(flags, 2);
        for (int f = 0; const Fit* fit : fits) {
            out_.put(fit->residue_width | fit->slope_width << 6 | fit->shift << 10,
                     glsl::sp_packed2_descriptor_size(fields.widths[f++]));
        }
        for (uint32_t plane = 0; plane < planes; ++plane) {
            for (int f = 0; const Fit* fit : fits) {
                const uint32_t width = fields.widths[f++];
                out_.put(glsl::sp_low(fit->bases[plane], width), width);
            }
            for (const Fit* fit : fits) {
                if (const uint32_t width = fit->slope_width; width != 0) {
                    const glm::uvec3 slope = glm::uvec3(fit->slopes[plane]) & glsl::sp_mask(width);
                    out_.put(slope.x | slope.y << width | uint64_t{slope.z} << 2 * width, 3 * width);
                }
            }
        }
        residues.write(out_);
    }

    BitWriter& out_;
    Groups whole_;
    Groups islands_; ///< none if there is only one
};

} // namespace sp::packed
