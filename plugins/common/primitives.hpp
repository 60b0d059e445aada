#pragma once

#include <scenepress/sdk/scene.hpp>

namespace common {

/// Calls `body(index)` on the host's threads. The largest primitives start first, so small ones fill the end.
template <class Body>
void for_each_primitive(const sp::SceneView& scene, const Body& body) {
    std::vector<std::pair<size_t, size_t>> order(scene.primitive_count());
    for (size_t i = 0; i < order.size(); ++i) {
        order[i] = {SIZE_MAX - scene.primitive(i).triangle_count(), i};
    }
    std::ranges::sort(order);
    sp::parallel_each(order.size(), [&](size_t rank) { body(order[rank].second); });
}

} // namespace common
