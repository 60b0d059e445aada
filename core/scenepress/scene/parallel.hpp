#pragma once

#include <cstddef>
#include <functional>

namespace scenepress {

/// Calls `body(begin, end)` on the pool for [0, grain), [grain, 2 grain) and so on up to `count`. Ranges are
/// started in order, and of several exceptions the one from the earliest range is thrown, so neither the
/// ranges nor the error depend on the thread count.
void parallel_for(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body);

inline void parallel_each(size_t count, const std::function<void(size_t)>& body) {
    parallel_for(count, 1, [&](size_t index, size_t) { body(index); });
}

} // namespace scenepress
