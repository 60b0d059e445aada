#pragma once

#include "scenepress/image/image.hpp"

namespace demo {

struct Maps {
    scenepress::Image colour;
    scenepress::Image normals;
};

/// Glazed star-and-cross tiles. They repeat in both directions.
Maps tiles();

/// A band of raised spirals, which show which way a texture runs.
Maps spirals();

} // namespace demo
