#pragma once

#include <oneapi/tbb/global_control.h>

namespace tbb::this_task_arena {

inline int max_concurrency() {
    return static_cast<int>(global_control::active_value(global_control::max_allowed_parallelism));
}

template <class Work>
void isolate(const Work& work) {
    work();
}

} // namespace tbb::this_task_arena
