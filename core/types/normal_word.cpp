// scenepress.octahedral/1 and scenepress.diamond/1.
#include "attribute_type.hpp"

#include <scenepress/types/normal_word.hpp>

namespace sp::types {
namespace {

void require_bits(const char* what, uint32_t bits, uint32_t min, uint32_t max) {
    if (bits < min || bits > max) {
        throw Error(std::string(what) + " must have from " + std::to_string(min) + " to " +
                    std::to_string(max) + " bits, not " + std::to_string(bits));
    }
}

NormalWord checked_word(const sp_params& params, bool needs_tangent) {
    const NormalWord word = NormalWord::of(params);
    require_bits("a normal", word.normal_bits, NormalWord::min_normal_bits, NormalWord::max_normal_bits);
    if (needs_tangent || word.tangent_bits || word.handedness) {
        require_bits("a tangent", word.tangent_bits, NormalWord::min_tangent_bits,
                     NormalWord::max_tangent_bits);
        require_bits("handedness", word.handedness, 0, 1);
    }
    return word;
}

sp_layout octahedral_layout(const sp_params& params) {
    const NormalWord word = checked_word(params, false);
    return {word.stride(), {SP_FLOAT, 3, 0, 1}, 3, {word.u(), word.v(), word.s()}};
}

sp_layout diamond_layout(const sp_params& params) {
    const NormalWord word = checked_word(params, true);
    return {word.stride(),
            {SP_FLOAT, 4, 0, 1},
            2 + word.handedness,
            {word.t(), word.ts(), word.handedness ? word.left() : sp_field{}}};
}

} // namespace

constinit const sp_attribute_type octahedral_type =
    make_attribute_type<octahedral_layout, glsl::sp_octahedral>(SP_OCTAHEDRAL, "sp_octahedral");
constinit const sp_attribute_type diamond_type =
    make_attribute_type<diamond_layout, glsl::sp_diamond>(SP_DIAMOND, "sp_diamond", "NORMAL");

} // namespace sp::types
