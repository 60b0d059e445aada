// The word that scenepress.octahedral/1 and scenepress.diamond/1 share.
#pragma once

#include "../sdk/glsl.hpp"

#define SP_OCTAHEDRAL "scenepress.octahedral/1"
#define SP_DIAMOND "scenepress.diamond/1"

namespace sp::glsl {
#include <scenepress/diamond.glsl>
#include <scenepress/octahedral.glsl>
} // namespace sp::glsl

namespace sp {

/// The parameters of both types. From the low bit up, a word holds t, left, v, u, ts and s. The fields of an
/// absent tangent or handedness have no width.
struct NormalWord {
    static constexpr int min_normal_bits = 12;
    static constexpr int max_normal_bits = 31;
    static constexpr int min_tangent_bits = 6;
    static constexpr int max_tangent_bits = 16;

    uint32_t normal_bits = 0;
    uint32_t tangent_bits = 0;
    uint32_t handedness = 0;

    static NormalWord of(const sp_params& params) {
        return {params.words[0], params.words[1], params.words[2]};
    }
    sp_params params() const { return {{normal_bits, tangent_bits, handedness}}; }
    bool operator==(const NormalWord&) const = default;

    sp_field t() const { return {0, tangent_bits - ts_width()}; }
    sp_field left() const { return above(t(), handedness); }
    sp_field v() const { return above(left(), glsl::sp_octahedral_v_bits(normal_bits)); }
    sp_field u() const { return above(v(), glsl::sp_octahedral_u_bits(normal_bits)); }
    sp_field ts() const { return above(u(), ts_width()); }
    sp_field s() const { return above(ts(), 1); }

    /// 2, 4 or 8 bytes.
    uint32_t stride() const { return std::bit_ceil(normal_bits + tangent_bits + handedness) / 8; }

private:
    uint32_t ts_width() const { return tangent_bits ? 1 : 0; }
    static sp_field above(sp_field below, uint32_t width) { return {below.offset + below.width, width}; }
};

// gct's words.
inline constexpr NormalWord n31{31, 0, 0};
inline constexpr NormalWord n21t11{21, 11, 0};
inline constexpr NormalWord n20t11b1{20, 11, 1};

} // namespace sp
