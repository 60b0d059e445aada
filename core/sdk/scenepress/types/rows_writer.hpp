// Writes the rows and repeats that rows.glsl reads, for a cluster's vertices.
#pragma once

#include "../sdk/bit_writer.hpp"
#include "strip.hpp"

#include <algorithm>

namespace sp::rows {

inline constexpr uint32_t max_rows = strip::max_vertices;

/// A number for each vertex, with room for a whole vector to start at the last.
template <class T>
using Column = std::array<T, max_rows + 4>;

/// Up to four fields for each vertex, joined into as few words as will hold them.
class Rows {
public:
    explicit Rows(uint32_t count) : count_(count) {}

    /// Appends a field to each row. Bits above `width` are dropped.
    void add(const Column<uint32_t>& values, uint32_t width) {
        if (width == 0) {
            return;
        }
        const bool starts_word = used_ == 0 || widths_[used_ - 1] + width > 32;
        used_ += starts_word ? 1 : 0;
        const uint32_t mask = glsl::sp_mask(width);
        const uint32_t shift = widths_[used_ - 1];
        uint32_t* __restrict words = words_[used_ - 1].data();
        for (uint32_t v = 0, count = count_; v < count; ++v) {
            words[v] = (starts_word ? 0 : words[v]) | (values[v] & mask) << shift;
        }
        widths_[used_ - 1] += width;
    }

    /// The bits in a row.
    uint32_t width() const { return widths_[0] + widths_[1] + widths_[2] + widths_[3]; }

    /// Looks for equal rows. If storing them once takes fewer than `limit` bits in all, `write` will do so.
    bool find_repeats(uint32_t limit) {
        if (used_ == 0) {
            return false;
        }
        const uint32_t most = limit / width();
        const bool found = used_ == 1   ? number_rows<1>(most)
                           : used_ == 2 ? number_rows<2>(most)
                                        : number_rows<0>(most);
        has_repeats_ =
            found && head_bits + std::min(flagged_bits(), unflagged_bits()) + distinct_ * width() < limit;
        return has_repeats_;
    }

    void write(BitWriter& writer) {
        BitWriter out = writer; // no store can alias a copy
        if (has_repeats_) {
            write_repeats(out);
        }
        uint32_t v = 0;
        const uint32_t count = count_;
        const uint32_t low = widths_[0];
        if (used_ == 1 && low <= 28) {
            for (; v + 1 < count; v += 2) {
                out.put(words_[0][v] | uint64_t{words_[0][v + 1]} << low, 2 * low);
            }
        }
        if (const uint32_t all = width(); used_ == 2 && all <= 56) {
            for (; v < count; ++v) {
                out.put(words_[0][v] | uint64_t{words_[1][v]} << low, all);
            }
        }
        for (; v < count && used_ > 0; ++v) {
            for (uint32_t w = 0; w < used_; ++w) {
                out.put(words_[w][v], widths_[w]);
            }
        }
        writer = out;
    }

private:
    static constexpr uint32_t head_bits = 7;

    uint32_t reference_width() const { return std::bit_width(distinct_ - 1); }
    uint32_t flagged_bits() const { return count_ + (count_ - distinct_) * reference_width(); }
    uint32_t unflagged_bits() const { return count_ * reference_width(); }

    /// Gives up past `most` distinct rows. A row whose slot another has taken counts as new, which costs only
    /// bits.
    template <uint32_t known_words>
    bool number_rows(uint32_t most) {
        const uint32_t used = known_words != 0 ? known_words : used_;
        std::array<uint8_t, 512> slots{};
        std::array<uint8_t, max_rows> numbers;
        uint64_t firsts = 1;
        uint32_t distinct = 1;
        numbers[0] = 0;
        for (uint32_t v = 1, count = count_; v < count; ++v) {
            uint32_t hash = 0;
            for (uint32_t w = 0; w < used; ++w) {
                hash = (hash + words_[w][v]) * 0x9e3779b1;
            }
            const uint32_t other = slots[hash >> 23];
            slots[hash >> 23] = static_cast<uint8_t>(v);
            uint32_t difference = 0;
            for (uint32_t w = 0; w < used; ++w) {
                difference |= words_[w][v] ^ words_[w][other];
            }
            const uint32_t is_new = difference != 0 ? 1 : 0;
            numbers[v] = static_cast<uint8_t>(numbers[other] + ((distinct - numbers[other]) & (0 - is_new)));
            firsts |= uint64_t{is_new} << v;
            distinct += is_new;
            if (distinct > most) {
                return false;
            }
        }
        numbers_ = numbers;
        firsts_ = firsts;
        distinct_ = distinct;
        return true;
    }

    /// Leaves only the distinct rows.
    void write_repeats(BitWriter& out) {
        const bool has_flags = flagged_bits() < unflagged_bits();
        const uint64_t flags = has_flags ? firsts_ : 0;
        const uint32_t width = reference_width();
        out.put((distinct_ - 1) | (has_flags ? 64 : 0), head_bits);
        out.put_low(flags, has_flags ? count_ : 0);
        for (uint64_t rest = ~flags & ~uint64_t{0} >> (64 - count_); rest != 0; rest &= rest - 1) {
            out.put(numbers_[std::countr_zero(rest)], width);
        }
        for (uint32_t w = 0; w < used_; ++w) {
            uint32_t kept = 0;
            for (uint64_t rest = firsts_; rest != 0; rest &= rest - 1) {
                words_[w][kept++] = words_[w][std::countr_zero(rest)];
            }
        }
        count_ = distinct_;
    }

    uint32_t count_;
    uint32_t used_ = 0;
    std::array<uint32_t, 4> widths_{};
    std::array<Column<uint32_t>, 4> words_;

    bool has_repeats_ = false;
    uint32_t distinct_ = 0;
    uint64_t firsts_ = 0;
    std::array<uint8_t, max_rows> numbers_;
};

} // namespace sp::rows
