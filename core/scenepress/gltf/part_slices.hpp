// A run of a primitive's clusters as a primitive of its own, for the built-in types whose bytes allow that.
#pragma once

#include "scenepress/scene/primitive.hpp"

namespace scenepress::gltf {

/// Throws an Error that says what to do unless `slice_clusters` knows the primitive's types.
void check_sliceable(const Primitive& whole);

/// Copies the bytes of `count` clusters from `first` on, and reads no others. Those must exist,
/// and `whole` must have passed `validate_form`. Its contents are untrusted and may change meanwhile, so the
/// result has yet to pass `validate`.
Primitive slice_clusters(const Primitive& whole, uint32_t first, uint32_t count);

} // namespace scenepress::gltf
