#include "scenepress/runtime/table.hpp"

#include "scenepress/scene/error.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace scenepress::runtime {

Run RunAllocator::take(size_t count) {
    if (count == 0) {
        return {};
    }
    const auto gap = std::ranges::find_if(gaps_, [&](const auto& entry) { return entry.second >= count; });
    if (gap == gaps_.end() && end_ + count > INT32_MAX) {
        throw Error("the runtime draws hierarchies of up to 2^31 parts");
    }
    const Run run{gap == gaps_.end() ? end_ : gap->first, static_cast<uint32_t>(count)};
    if (gap == gaps_.end()) {
        end_ += run.count;
        return run;
    }
    if (gap->second > run.count) {
        gaps_.emplace(run.first + run.count, gap->second - run.count);
    }
    gaps_.erase(gap);
    return run;
}

void RunAllocator::give_back(Run run) {
    if (run.count == 0) {
        return;
    }
    assert(run.first + run.count <= end_);
    if (const auto next = gaps_.extract(run.first + run.count)) {
        run.count += next.mapped();
    }
    if (auto previous = gaps_.lower_bound(run.first); previous != gaps_.begin()) {
        if (--previous; previous->first + previous->second == run.first) {
            run = {previous->first, previous->second + run.count};
            gaps_.erase(previous);
        }
    }
    if (run.first + run.count == end_) {
        end_ = run.first;
    } else {
        gaps_.emplace(run.first, run.count);
    }
}

Run Table::take(Uploader& uploader, size_t count) {
    const VkBufferCopy in_use{.size = runs_.end() * record_size_};
    RunAllocator runs = runs_; // in case there is no memory
    const Run run = runs.take(count);
    if (const VkDeviceSize needed = runs.end() * record_size_; needed > buffer_.size) {
        const GpuBuffer old = std::exchange(buffer_, uploader.create(std::max(needed, 2 * in_use.size)));
        uploader.keep(old);
        if (in_use.size > 0) {
            vkCmdCopyBuffer(uploader.commands(), old.handle, buffer_.handle, 1, &in_use);
        }
    }
    runs_ = std::move(runs);
    return run;
}

void Table::give_back(Uploader& uploader, Run run) {
    runs_.give_back(run);
    if (runs_.end() == 0) {
        uploader.keep(std::exchange(buffer_, {}));
    }
}

} // namespace scenepress::runtime
