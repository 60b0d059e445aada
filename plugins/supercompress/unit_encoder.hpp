// Makes the choices that the model leaves to an encoder.
#pragma once

#include "entropy_encoder.hpp"
#include "unit_builder.hpp"

namespace sp::supercompress {

enum class Effort : uint8_t { fast, normal };

/// Appends the symbols of a finished builder's unit.
void encode_unit(UnitBuilder& built, std::span<const Attribute> attributes, Effort effort, Bytes& out);

} // namespace sp::supercompress
