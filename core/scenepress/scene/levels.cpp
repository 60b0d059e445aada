#include "scenepress/scene/levels.hpp"

namespace scenepress {

std::span<const sp::hierarchy::Part> hierarchy_of(const Primitive& primitive) {
    const Stream* stream = primitive.find(SP_HIERARCHY);
    return stream && stream->is_side() ? stream->buffer.as<sp::hierarchy::Part>()
                                       : std::span<const sp::hierarchy::Part>();
}

} // namespace scenepress
