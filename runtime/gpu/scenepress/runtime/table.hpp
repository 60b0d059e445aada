// An array in GPU memory, in which runs of records come and go.
#pragma once

#include "scenepress/runtime/uploader.hpp"

#include <map>

namespace scenepress::runtime {

struct Run {
    uint32_t first = 0;
    uint32_t count = 0;
};

/// Hands out runs of numbers, each at the first place where it fits.
class RunAllocator {
public:
    /// Throws an Error if it would pass 2^31.
    Run take(size_t count);
    void give_back(Run run);
    /// Past the last number that is taken.
    uint32_t end() const { return end_; }

private:
    /// Their counts by their first numbers. None touches another, or the end.
    std::map<uint32_t, uint32_t> gaps_;
    uint32_t end_ = 0;
};

class Table {
public:
    explicit Table(size_t record_size) : record_size_(record_size) {}

    /// A place for so many records. If the buffer is too small, a larger one gets a copy of it. The caller
    /// records a barrier between earlier users of the table and transfers.
    Run take(Uploader& uploader, size_t count);
    /// The buffer goes with its last run.
    void give_back(Uploader& uploader, Run run);

    template <class Record>
    void write(Uploader& uploader, Run run, const std::vector<Record>& records) const {
        uploader.write(buffer_.handle, run.first * sizeof(Record), std::as_bytes(std::span(records)));
    }

    const GpuBuffer& buffer() const { return buffer_; }

private:
    size_t record_size_;
    RunAllocator runs_;
    GpuBuffer buffer_;
};

} // namespace scenepress::runtime
