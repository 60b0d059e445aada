// How far each level of detail is from the finest, against the error that it states.
#pragma once

#include "channels.hpp"

namespace verify {

/// A measure for each level but the finest, in order. The primitive has an index list.
std::vector<Measure> measure_levels(const sp::PrimitiveView& plain);

} // namespace verify
