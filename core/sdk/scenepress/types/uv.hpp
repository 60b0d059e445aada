// The types for texture coordinates. Parameter 0 of each is the number of components, 1 to 4.
#pragma once

#include "../abi_types.h"

#include <array>
#include <bit>

#define SP_HALF "scenepress.half/1"
#define SP_FIXED "scenepress.fixed/1"
#define SP_GRID "scenepress.grid/1"

namespace sp {

/// The step of scenepress.fixed/1 is 2 to this power.
inline constexpr int fixed_exponent = -14;

/// A component is (origin + field) * 2^exponent.
struct GridAxis {
    static constexpr int min_exponent = -126;
    static constexpr int max_exponent = 96;

    uint32_t width = 0;
    int32_t origin = 0;
    int32_t exponent = 0;
};

/// The parameters of scenepress.grid/1. The fields follow one another from the low bit up.
struct GridParams {
    uint32_t components = 0;
    std::array<GridAxis, SP_MAX_FIELDS> axes{};
    std::array<uint32_t, 3> unused{};

    static GridParams of(const sp_params& params) { return std::bit_cast<GridParams>(params); }
    sp_params params() const { return std::bit_cast<sp_params>(*this); }

    /// An even number of bytes.
    uint32_t stride() const {
        uint32_t bits = 0;
        for (uint32_t c = 0; c < components; ++c) {
            bits += axes[c].width;
        }
        return (bits + 15) / 16 * 2;
    }
};

} // namespace sp
