#include "packer.hpp"

#include <cstdio>
#include <cstdlib>
#include <hwy/highway.h>
#include <scenepress/types/dgf.hpp>

namespace sp::dgf {

namespace {
namespace hn = hwy::HWY_NAMESPACE;
const float A = 4, B = 1, C = 1, D = 0.3, E = 0, F = 4, G = 0, H = 0, W = 12, S = 0, R = 1, J = 4, K = 1,
            L = 2, TR = 8, P = 0.5, Q = 0, N = 0;

constexpr uint32_t payload_bits = block_bits - 6 * 32;
constexpr uint8_t free_slot = 0xff;
constexpr uint8_t used_slot = 0xfe;
constexpr uint8_t after[] = {1, 2, 0, 1};
constexpr hn::FixedTag<float, 4> df;
constexpr hn::FixedTag<int32_t, 4> di;
using V4 = hn::Vec<decltype(df)>;

struct Extent {
    V4 low, high;
    Extent with(const Point& p) const {
        const V4 v = hn::Load(df, &p.x);
        return {hn::Min(low, v), hn::Max(high, v)};
    }
    // the sum of the widths, not padded; large if impossible
    int bits() const {
        const auto shift = hn::ConvertTo(di, hn::Broadcast<3>(high));
        auto w = hn::Max(hn::ShiftRight<23>(hn::BitCast(di, high - low)) - hn::Set(di, 126) + shift,
                         hn::Set(di, 1));
        w = hn::IfThenElse(w > hn::Set(di, 16), hn::Set(di, 256), w);
        return hn::ReduceSum(di, hn::IfThenElseZero(hn::FirstN(di, 3), w));
    }
    float smooth() const {
        const auto s = hn::BitCast(di, high - low + hn::Set(df, 1));
        return hn::ReduceSum(
                   di, hn::IfThenElseZero(hn::FirstN(di, 3), hn::ShiftRight<8>(s) - hn::Set(di, 127 << 15))) /
               32768.0f;
    }
    bool anchored(int exponent) const {
        const int shift = static_cast<int>(hn::ExtractLane(high, 3));
        const V4 reach = hn::IfThenElseZero(hn::FirstN(df, 3), hn::Max(hn::Neg(low), high));
        return exponent - shift >= min_exponent &&
               hn::AllTrue(df, reach < hn::Set(df, static_cast<float>(power_of_two(
                                                       23 - std::max(shift, exponent - max_exponent)))));
    }
};

int padded(int bits) {
    return (bits + 3) & ~3;
}

bool fits(uint32_t triangles, uint32_t vertices, uint32_t restarts, uint32_t vertex_bits,
          uint32_t reuse_width) {
    const uint32_t length = triangles + 2 * restarts;
    const uint32_t front = (vertices * vertex_bits + 7) & ~7U;
    const uint32_t reuse = (length - vertices) * reuse_width;
    return vertices <= max_vertices && front <= max_front_bits && reuse <= max_reuse_bits &&
           front + reuse + 2 * (triangles - 1) + length - 3 <= payload_bits;
}
uint32_t likely_width(uint32_t vertices) {
    return std::bit_width((vertices - 3) | 7);
}

struct Style {
    float a, b, c, d, e, f, g, h;
};

class Packer {
public:
    Packer(const Chunk& chunk, int exponent, const PackOptions& options)
        : chunk_(chunk), exponent_(exponent), options_(options),
          triangle_slots_(chunk.triangle_count() + 1, free_slot),
          vertex_slots_(chunk.points.size(), free_slot), live_(chunk.points.size()),
          alive_(chunk.triangle_count() / 64 + 1) {
        triangle_slots_.back() = used_slot;
        for (uint32_t t = 0; t < chunk.triangle_count(); ++t) {
            alive_[t / 64] |= uint64_t{1} << t % 64;
            for (int c = 0; c < 3; ++c) {
                ++live_[chunk.triangles[t].corners[c]];
            }
        }
        patch_.touching[64] = 0;
    }

    std::vector<uint16_t> run(const BlockSink& sink) {
        std::vector<uint16_t> too_wide;
        for (uint32_t left = chunk_.triangle_count(); left > 0;) {
            const uint32_t seed = next_seed();
            style_ = {A, B, C, D, E, F, G, H};
            if (!fill(seed)) {
                too_wide.push_back(seed);
                retire(seed);
                for (int c = 0; c < 3; ++c) {
                    --live_[chunk_.triangles[seed].corners[c]];
                }
                --left;
                continue;
            }
            if (options_.effort == Effort::max && patch_.triangle_count < left) {
                float best = quality();
                Style best_style = style_;
                uint32_t best_seed = seed;
                for (int i = 1; i < TR; ++i) {
                    uint32_t s = seed;
                    while (patch_.triangle_count) {
                        pop();
                    }
                    if (Q > 0 && i % 2) {
                        s = pick_seed(1 + i / 2), s = s == UINT32_MAX ? seed : s;
                    }
                    auto r = [&] {
                        rng_ = rng_ * 1664525 + 1013904223;
                        return std::exp2(((rng_ >> 8) / 16777216.0f * 2 - 1) * L);
                    };
                    style_ = {A * r(), B * r(), C * r(), D * r(), E * r(), F * r(), G * r(), H * r()};
                    if (fill(s) && quality() > best) {
                        best = quality(), best_style = style_, best_seed = s;
                    }
                }
                while (patch_.triangle_count) {
                    pop();
                }
                style_ = best_style;
                fill(best_seed);
            }
            uint16_t vertices[64];
            for (uint32_t v = 0; v < strip_.vertex_count; ++v) {
                vertices[v] = vertices_[strip_.vertices[v]];
            }
            sink({strip_, {vertices, strip_.vertex_count}, {triangles_.data(), patch_.triangle_count}});

            left -= patch_.triangle_count;
            commit();
        }
        return too_wide;
    }

private:
    struct State {
        Extent extent;
        uint32_t vertices, islands;
        int bits;
    };
    struct Candidate {
        uint16_t triangle, a, b, tip;
    };
    const State& now() const { return states_[patch_.triangle_count]; }
    int used_bits() const {
        return now().vertices * now().bits + (strip_.length - now().vertices) * strip_.reuse_width +
               2 * strip_.triangle_count + strip_.length - 5;
    }

    // vertices that stay needed will be stored again
    float quality() const {
        int open = 0, ones = 0;
        for (uint32_t v = 0; v < now().vertices; ++v) {
            open += live_[vertices_[v]] > 0, ones += live_[vertices_[v]] == 1;
        }
        return patch_.triangle_count * K + P * (now().vertices - open) - N * ones;
    }

    void retire(uint32_t t) {
        triangle_slots_[t] = used_slot;
        alive_[t / 64] &= ~(uint64_t{1} << t % 64);
    }

    int crowding(uint32_t t) const {
        const auto& c = chunk_.triangles[t].corners;
        return live_[c[0]] + live_[c[1]] + live_[c[2]];
    }

    uint32_t pick_seed(int skip) {
        std::erase_if(border_, [&](uint16_t t) { return triangle_slots_[t] != free_slot; });
        if (skip >= (int)border_.size()) {
            return UINT32_MAX;
        }
        const size_t n = std::min<size_t>(border_.size(), S == 0 ? 24 : S);
        uint32_t keys[1024];
        for (size_t i = 0; i < n; ++i) {
            const uint32_t t = border_[border_.size() - 1 - i];
            keys[i] = std::min(crowding(t) * 64 + int(R * t / 16 - R * cursor_ * 4), 65535) << 16 | t;
        }
        if (skip >= (int)n) {
            return UINT32_MAX;
        }
        std::nth_element(keys, keys + skip, keys + n);
        return keys[skip] & 0xffff;
    }

    uint32_t next_seed() {
        while (alive_[cursor_] == 0) {
            ++cursor_;
        }
        const uint32_t first = cursor_ * 64 + std::countr_zero(alive_[cursor_]);
        if (S < 0) {
            return first;
        }
        const uint32_t s = pick_seed(0);
        return s != UINT32_MAX ? s : first;
    }

    void commit() {
        for (uint32_t t = 0; t < patch_.triangle_count; ++t) {
            retire(triangles_[t]);
        }
        for (uint32_t t = 0; t < patch_.triangle_count; ++t) {
            for (int e = 0; e < 3; ++e) {
                if (uint16_t n = chunk_.triangles[triangles_[t]].twins[e] / 4;
                    triangle_slots_[n] == free_slot) {
                    border_.push_back(n);
                }
            }
        }
        for (uint32_t v = 0; v < now().vertices; ++v) {
            vertex_slots_[vertices_[v]] = free_slot;
        }
        patch_.triangle_count = 0;
    }

    bool try_add(uint32_t t, uint32_t more_islands, uint32_t slack = 0) {
        const auto& triangle = chunk_.triangles[t];
        const uint32_t slot = patch_.triangle_count;
        State next = now();
        for (int c = 0; c < 3; ++c) {
            next.vertices += vertex_slots_[triangle.corners[c]] == free_slot;
            next.extent = next.extent.with(chunk_.points[triangle.corners[c]]);
        }
        next.islands += more_islands;
        next.bits = padded(next.extent.bits());
        if (slot == options_.max_triangles ||
            !fits(slot + 1, next.vertices, next.islands + slack, next.bits, likely_width(next.vertices)) ||
            !next.extent.anchored(exponent_)) {
            return false;
        }
        uint32_t count = now().vertices;
        for (int c = 0; c < 3; ++c) {
            const uint16_t v = triangle.corners[c];
            if (vertex_slots_[v] == free_slot) {
                vertices_[count] = v, vertex_slots_[v] = count++;
            }
            patch_.corners[slot][c] = vertex_slots_[v];
            --live_[v];
        }
        patch_.touching[slot] = 0;
        patch_.island_starts = (patch_.island_starts & ((uint64_t{1} << slot) - 1)) | uint64_t{more_islands}
                                                                                          << slot;
        for (int e = 0; e < 3; ++e) {
            const uint32_t other = triangle.twins[e] / 4, entry = triangle.twins[e] % 4;
            const uint8_t other_slot = triangle_slots_[other];
            patch_.neighbors[slot][e] = std::min(other_slot, Patch::open);
            patch_.entries[slot][e] = entry;
            if (other_slot < 64) {
                patch_.neighbors[other_slot][entry] = slot;
                patch_.touching[slot] |= uint64_t{1} << other_slot;
                patch_.touching[other_slot] |= uint64_t{1} << slot;
            } else if (other_slot == free_slot) {
                frontier_[frontier_count_++] = {(uint16_t)other, triangle.corners[e], triangle.corners[e + 1],
                                                chunk_.triangles[other].corners[after[entry + 1]]};
            }
        }
        triangle_slots_[t] = slot;
        triangles_[slot] = t;
        states_[++patch_.triangle_count] = next;
        return true;
    }

    void pop() {
        const uint32_t had = now().vertices;
        const uint32_t slot = --patch_.triangle_count;
        const auto& triangle = chunk_.triangles[triangles_[slot]];
        triangle_slots_[triangles_[slot]] = free_slot;
        for (int c = 0; c < 3; ++c) {
            ++live_[triangle.corners[c]];
        }
        for (uint32_t v = now().vertices; v < had; ++v) {
            vertex_slots_[vertices_[v]] = free_slot;
        }
    }

    bool step() {
        float best = 1e9;
        int choice = -1;
        const State& s = now();
        const float smooth = s.extent.smooth();
        const int raw = s.extent.bits();
        for (uint32_t i = 0; i < frontier_count_;) {
            const Candidate c = frontier_[i];
            if (triangle_slots_[c.triangle] != free_slot) {
                frontier_[i] = frontier_[--frontier_count_];
                continue;
            }
            if (vertex_slots_[c.tip] != free_slot) {
                choice = i;
                break;
            }
            const Extent e = s.extent.with(chunk_.points[c.tip]);
            const int r = e.bits();
            const int bits = padded(r);
            if (fits(patch_.triangle_count + 1, s.vertices + 1, s.islands, bits,
                     likely_width(s.vertices + 1))) {
                const int la = live_[c.a], lb = live_[c.b], lt = live_[c.tip];
                const float cost =
                    style_.a * std::min({la, lb, 4}) + style_.b * (std::min(la, 7) + std::min(lb, 7)) +
                    style_.c * std::min(lt, 7) + style_.d * (bits - s.bits) * s.vertices +
                    style_.e * (r - raw) * s.vertices + style_.f * (e.smooth() - smooth) +
                    style_.g * (vertex_slots_[c.a] + vertex_slots_[c.b]) +
                    style_.h *
                        (c.triangle > triangles_[0] ? std::log2(float(c.triangle - triangles_[0])) : 0);
                if (cost < best) {
                    best = cost, choice = i;
                }
            }
            ++i;
        }
        return choice >= 0 && try_add(frontier_[choice].triangle, 0);
    }

    bool jump() {
        const State& s = now();
        if (!fits(patch_.triangle_count + 1, s.vertices + 2, s.islands + 1, s.bits,
                  likely_width(s.vertices + 2))) {
            return false;
        }

        float best = 1e9;
        int choice = -1;
        const auto consider = [&](uint32_t t) {
            if (triangle_slots_[t] != free_slot) {
                return 0;
            }
            Extent e = s.extent;
            int fresh = 0;
            for (int c = 0; c < 3; ++c) {
                e = e.with(chunk_.points[chunk_.triangles[t].corners[c]]),
                fresh += vertex_slots_[chunk_.triangles[t].corners[c]] == free_slot;
            }
            const int bits = padded(e.bits());
            if (fits(patch_.triangle_count + 1, s.vertices + fresh, s.islands + 1, bits,
                     likely_width(s.vertices + fresh))) {
                const float cost =
                    bits * (s.vertices + fresh) + J * s.vertices * e.smooth() * 0.1f + crowding(t) * 3;
                if (cost < best) {
                    best = cost, choice = t;
                }
            }
            return 1;
        };
        const uint32_t from = triangles_[patch_.triangle_count - 1];
        int n = 0;
        for (uint32_t w = from / 64; w < alive_.size() && n < W; ++w) {
            for (uint64_t m = alive_[w] & (w == from / 64 ? ~uint64_t{0} << from % 64 : ~uint64_t{0});
                 m && n < W; m &= m - 1) {
                n += consider(w * 64 + std::countr_zero(m));
            }
        }
        n = 0;
        for (int w = from / 64; w >= (int)cursor_ && n < W; --w) {
            for (uint64_t m =
                     alive_[w] & ((uint32_t)w == from / 64 ? ~(~uint64_t{0} << from % 64) : ~uint64_t{0});
                 m && n < W; m ^= std::bit_floor(m)) {
                n += consider(w * 64 + 63 - std::countl_zero(m));
            }
        }
        return choice >= 0 && try_add(choice, 1);
    }

    bool fill(uint32_t seed) {
        states_[0] = {{hn::Set(df, INFINITY), hn::Set(df, -INFINITY)}, 0, 0, 0};
        frontier_count_ = 0;
        if (!try_add(seed, 1)) {
            return false;
        }
        while (step() || jump()) {
        }
        while (true) {
            for (int variant = 0; variant < (options_.effort == Effort::max ? 4 : tune_variants); ++variant) {
                make_strip(patch_, variant, strip_);
                if (fits(patch_.triangle_count, now().vertices, strip_.restarts(), now().bits,
                         strip_.reuse_width)) {
                    return true;
                }
            }
            const uint32_t extra = std::max<int>(strip_.restarts() - now().islands - 1, 0);
            do {
                pop();
            } while (patch_.triangle_count > 1 &&
                     !fits(patch_.triangle_count, now().vertices, now().islands + extra, now().bits,
                           likely_width(now().vertices)));
        }
    }
    const int tune_variants = 1;

    const Chunk& chunk_;
    int exponent_;
    PackOptions options_;
    std::vector<uint8_t> triangle_slots_, vertex_slots_;
    std::vector<uint16_t> live_, border_;
    std::vector<uint64_t> alive_;
    uint32_t cursor_ = 0, rng_ = 1;
    Patch patch_;
    Strip strip_;
    Style style_;
    std::array<State, 65> states_;
    std::array<uint16_t, 64> triangles_, vertices_;
    std::array<Candidate, 200> frontier_;
    uint32_t frontier_count_ = 0;
};

} // namespace

std::vector<uint16_t> pack(const Chunk& chunk, int exponent, const PackOptions& options,
                           const BlockSink& sink) {
    return Packer(chunk, exponent, options).run(sink);
}

} // namespace sp::dgf
