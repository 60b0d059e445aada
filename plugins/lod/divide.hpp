#pragma once

#include "patch.hpp"

namespace lod {

/// Sorts a patch's triangles into **pieces**: compact runs of about `size`, from which groups are made. Gives
/// their lengths. An island no larger than a piece stays whole, and each piece keeps the triangles' order.
std::vector<uint32_t> divide(Patch& patch, size_t size);

} // namespace lod
