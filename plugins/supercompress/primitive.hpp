// Codes the clusters and attributes of a primitive.
#pragma once

#include "unit_encoder.hpp"

#include <scenepress/sdk/primitive.hpp>

namespace sp::supercompress {

/// Does what sp_codec.encode describes. It leaves alone a primitive that it has no model for.
void encode_primitive(const PrimitiveView& primitive, Effort effort, std::span<Buffer> coded);

} // namespace sp::supercompress
