#include "scenepress/graph/run.hpp"

#include <oneapi/tbb/global_control.h>

namespace scenepress {

std::shared_ptr<void> limit_threads(size_t count) {
    using tbb::global_control;
    return count > 0 ? std::make_shared<global_control>(global_control::max_allowed_parallelism, count)
                     : nullptr;
}

} // namespace scenepress
