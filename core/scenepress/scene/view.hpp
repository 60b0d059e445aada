// Shows a primitive to the decode library, which holds the code that validates and decodes. It is not
// installed.
#pragma once

#include "scenepress/scene/error.hpp"
#include "scenepress/scene/primitive.hpp"
#include "types/geometry.hpp"

namespace scenepress {

/// A sparse morph target that is `kept` has its size alone in a view, which is all that validation needs.
enum class Sparsity { kept, expanded };

/// With its type. It points into `stream`.
sp::types::StreamView view_of(const TypeRegistry& types, const Stream& stream,
                              Sparsity sparsity = Sparsity::kept);

/// It points into `primitive`, and works on the pool.
sp::types::Geometry view_of(const Primitive& primitive, Sparsity sparsity = Sparsity::kept);

/// Runs `work`, and turns what the library throws into an Error.
template <class Work>
decltype(auto) in_library(const Work& work) {
    try {
        return work();
    } catch (const sp::Error& error) {
        throw Error(error.what());
    }
}

} // namespace scenepress
