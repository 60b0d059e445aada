// Reads parcels on threads of its own, so that no frame waits for a file.
#pragma once

#include "scenepress/runtime/parcel.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

namespace scenepress::runtime {

/// Its functions are for one thread at a time.
class ParcelLoader {
public:
    struct Job {
        uint32_t group = 0;
        std::function<Parcel()> read;
    };

    ParcelLoader() = default;
    ~ParcelLoader();
    ParcelLoader(const ParcelLoader&) = delete;
    ParcelLoader& operator=(const ParcelLoader&) = delete;

    /// Replaces the groups that wait to be read. Those that are being read, or wait to be taken, are not read
    /// again.
    void request(std::vector<Job> jobs);
    /// Nothing comes of what has been requested of the groups from `first` up to `end`. It does not wait.
    void forget(uint32_t first, uint32_t end);

    /// Those that have been read since the last call. If a job has thrown, it throws that instead.
    std::map<uint32_t, Parcel> take();
    /// Until all that was requested has been read, or one has failed.
    void wait();

private:
    void work();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Job> queue_;
    /// Being read, and whether the result is still of use.
    std::map<uint32_t, bool> active_;
    std::map<uint32_t, Parcel> done_;
    std::map<uint32_t, std::exception_ptr> failures_;
    bool is_stopping_ = false;
    std::vector<std::thread> threads_;
};

} // namespace scenepress::runtime
