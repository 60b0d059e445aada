// Reads parcels on threads of its own, so that no frame waits for a file.
#pragma once

#include "scenepress/runtime/parcel.hpp"

#include <condition_variable>
#include <deque>
#include <set>
#include <thread>

namespace scenepress::runtime {

/// Its functions are for one thread at a time.
class ParcelLoader {
public:
    using Read = std::function<Parcel(uint32_t group)>;

    explicit ParcelLoader(Read read);
    ~ParcelLoader();
    ParcelLoader(const ParcelLoader&) = delete;
    ParcelLoader& operator=(const ParcelLoader&) = delete;

    /// Replaces the groups that wait to be read. Those that are being read, or wait to be taken, are not read
    /// again.
    void request(std::span<const uint32_t> groups);

    /// Those that have been read since the last call. Throws what `read` threw for any of them.
    std::map<uint32_t, Parcel> take();
    /// Until all that was requested has been read, or one has failed.
    void wait();

private:
    void work();

    Read read_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<uint32_t> queue_;
    std::set<uint32_t> active_;
    std::map<uint32_t, Parcel> done_;
    std::exception_ptr failure_;
    bool is_stopping_ = false;
    std::vector<std::thread> threads_;
};

} // namespace scenepress::runtime
