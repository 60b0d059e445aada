#include "repeats.hpp"

#include <algorithm>

namespace sp::supercompress {
namespace {

/// In steps of the grid. Rounding moves a length by about half of one.
constexpr float bucket = 6;
constexpr float tolerance = 2;

uint32_t mix(uint32_t value) {
    value = (value + 1) * 0x85ebca6b;
    return (value ^ value >> 15) * 0xc2b2ae35;
}

uint32_t length_key(float length) {
    return mix(static_cast<uint32_t>(length < 1e9F ? length * (1 / bucket) : 0));
}

} // namespace

RepeatFinder::RepeatFinder(const Unit& unit, const Vector<Words>* uvs)
    : unit_(unit), uvs_(uvs), lengths_(unit.corners.size()), shapes_(unit.triangle_count()),
      table_(std::bit_ceil(unit.corners.size()), none), shift_(32 - std::countr_zero(table_.size())) {
    for (uint32_t first = 0; first < unit.corners.size(); first += 4) {
        for (uint32_t k = 0; k < 3; ++k) {
            const Floats edge = unit.position(first + (k + 1) % 3) - unit.position(first + k);
            lengths_[first + k] = std::sqrt(dot(edge, edge));
            shapes_[first / 4] += length_key(lengths_[first + k]);
        }
    }
}

/// Of the two triangles at an edge, and the same from either side and in a mirror.
uint32_t RepeatFinder::edge_key(uint32_t edge) const {
    return mix(shape_key(edge) + shape_key(unit_.twins[edge]) + length_key(lengths_[edge]));
}

uint32_t RepeatFinder::uv_key(uint32_t first) const {
    uint32_t key = 0;
    for (uint32_t corner = first; corner < first + 3; ++corner) {
        const Words uv = (*uvs_)[unit_.corners[corner]];
        key += mix(mix(uv[0]) + uv[1]);
    }
    return key;
}

void RepeatFinder::add_congruent(uint32_t corner, uint32_t original) {
    const auto is_like = [&](uint32_t a, uint32_t b) {
        return std::abs(lengths_[a] - lengths_[b]) < tolerance;
    };
    if (is_like(next(corner), next(original))) {
        if (is_like(corner, original) && is_like(previous(corner), previous(original))) {
            matches_.push_back({original, false});
        }
        if (is_like(corner, previous(original)) && is_like(previous(corner), original)) {
            matches_.push_back({original, true});
        }
    }
}

const std::vector<RepeatFinder::Match>& RepeatFinder::find(uint32_t corner) {
    const uint32_t first = corner & ~3U;
    for (; entered_ < first; entered_ += 4) {
        slot(shape_key(entered_)) = entered_;
        if (uvs_) {
            slot(uv_key(entered_)) = entered_;
        }
        for (uint32_t edge = entered_; edge < entered_ + 3; ++edge) {
            if (unit_.twins[edge] < entered_) {
                slot(edge_key(edge)) = edge;
            }
        }
    }
    matches_.clear();
    if (unit_.twins[next(corner)] < first) {
        if (const uint32_t edge = slot(edge_key(next(corner))); edge != none) {
            add_congruent(corner, previous(edge));
            if (unit_.twins[edge] < first) {
                add_congruent(corner, previous(unit_.twins[edge]));
            }
        }
    } else if (const uint32_t other = slot(shape_key(first)); other != none) {
        for (uint32_t k = 0; k < 3; ++k) {
            add_congruent(corner, (other & ~3U) + k);
        }
    }
    if (const uint32_t other = uvs_ ? slot(uv_key(first)) : none; other != none) {
        const auto is_same = [&](uint32_t a, uint32_t b) {
            return is_zero((*uvs_)[unit_.corners[a]] ^ (*uvs_)[unit_.corners[b]]);
        };
        for (uint32_t original = other & ~3U; original < (other & ~3U) + 3; ++original) {
            if (is_same(corner, original) && !is_same(corner, next(corner))) {
                matches_.push_back({original, !is_same(next(corner), next(original))});
            }
        }
    }
    return matches_;
}

} // namespace sp::supercompress
