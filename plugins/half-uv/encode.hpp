// The encodings of a set of texture coordinates. Each gives nothing where it cannot hold the values.
#pragma once

#include <scenepress/sdk/primitive.hpp>
#include <scenepress/types/uv.hpp>

#include <glm/vec2.hpp>

namespace half_uv {

struct Encoded {
    const char* type = nullptr;
    sp_params params{};
    sp::Buffer buffer;
    double error = 0; ///< the largest in any component
    double bound = 0; ///< the largest that the encoding can make on values in this range
};

class Encoder {
public:
    explicit Encoder(std::span<const glm::vec2> uvs);

    std::optional<Encoded> half() const;
    std::optional<Encoded> fixed() const;

    /// The smallest encoding whose error is at most `max_error` and whose elements have at most `max_stride`
    /// bytes. Grids win ties, because their fields pack better.
    std::optional<Encoded> smallest(double max_error, size_t max_stride) const;

private:
    struct Range {
        glm::vec2 low{0};
        glm::vec2 high{0};
        bool finite = true;
    };

    std::optional<sp::GridParams> plan_grid(int exponent) const;
    float largest() const;
    bool fits_half() const;
    bool fits_fixed() const;
    bool half_meets(double max_error) const;
    Encoded on_grid(const char* type, const sp_params& params, const sp::GridParams& grid) const;

    std::span<const glm::vec2> uvs_;
    Range range_;
};

/// Of the coarsest power-of-two step whose rounding error is at most `max_error`.
int step_exponent(double max_error);

} // namespace half_uv
