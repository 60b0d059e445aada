#include "scenepress/scene/parallel.hpp"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

namespace scenepress {

namespace {
thread_local bool is_in_loop = false;
}

void parallel_for(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
    grain = std::max<size_t>(grain, 1);
    if (count <= grain) {
        if (count > 0) {
            body(0, count);
        }
        return;
    }

    std::atomic<size_t> next = 0;
    std::mutex mutex;
    size_t failed_at = count;
    std::exception_ptr failure;
    const auto take_ranges = [&] {
        const bool was_in_loop = std::exchange(is_in_loop, true);
        for (size_t begin = next.fetch_add(grain); begin < count; begin = next.fetch_add(grain)) {
            try {
                body(begin, std::min(begin + grain, count));
            } catch (...) {
                next = count;
                const std::lock_guard lock(mutex);
                if (begin < failed_at) {
                    failed_at = begin;
                    failure = std::current_exception();
                }
            }
        }
        is_in_loop = was_in_loop;
    };
    const auto share_ranges = [&] {
        const size_t ranges = (count + grain - 1) / grain;
        const auto threads = static_cast<size_t>(tbb::this_task_arena::max_concurrency());
        tbb::task_group helpers;
        for (size_t i = 1; i < std::min(ranges, threads); ++i) {
            helpers.run(take_ranges);
        }
        take_ranges();
        helpers.wait();
    };

    // Isolation keeps a waiting thread from starting unrelated work, which would hold this result back, but
    // also from helping with inner loops. Around the outermost loop there is no unrelated work.
    if (is_in_loop) {
        tbb::this_task_arena::isolate(share_ranges);
    } else {
        share_ranges();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace scenepress
