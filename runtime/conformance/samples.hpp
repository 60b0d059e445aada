// Inputs that no encoder wrote, but that a type's validator accepts. The same in every run.
#pragma once

#include "scenepress/scene/primitive.hpp"

namespace scenepress::conformance {

using Primitives = std::vector<std::shared_ptr<const Primitive>>;

/// Points with random elements of an attribute type, for each of several sets of small parameters that its
/// layout allows. Empty if none was found.
Primitives random_elements(const TypeRegistry& types, const sp_attribute_type& type);

/// Those of `attempts` copies of a primitive, each with one bit flipped, that still pass `validate`.
Primitives valid_mutants(const Primitive& primitive, size_t attempts);

} // namespace scenepress::conformance
