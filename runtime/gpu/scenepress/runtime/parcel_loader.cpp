#include "scenepress/runtime/parcel_loader.hpp"

#include <utility>

namespace scenepress::runtime {

ParcelLoader::ParcelLoader(Read read) : read_(std::move(read)) {}

ParcelLoader::~ParcelLoader() {
    {
        const std::scoped_lock lock(mutex_);
        is_stopping_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

void ParcelLoader::request(std::span<const uint32_t> groups) {
    // Half of the cores, and no more than keep up with one frame's copies.
    while (!groups.empty() && threads_.size() < std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U)) {
        threads_.emplace_back([this] { work(); });
    }
    const std::scoped_lock lock(mutex_);
    queue_.clear();
    std::ranges::copy_if(groups, std::back_inserter(queue_),
                         [&](uint32_t group) { return !active_.contains(group) && !done_.contains(group); });
    if (!queue_.empty()) {
        changed_.notify_all();
    }
}

std::map<uint32_t, Parcel> ParcelLoader::take() {
    const std::scoped_lock lock(mutex_);
    if (failure_) {
        std::rethrow_exception(std::exchange(failure_, nullptr));
    }
    return std::exchange(done_, {});
}

void ParcelLoader::wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return failure_ || (queue_.empty() && active_.empty()); });
}

void ParcelLoader::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return is_stopping_ || !queue_.empty(); });
        if (is_stopping_) {
            return;
        }
        const uint32_t group = queue_.front();
        queue_.pop_front();
        active_.insert(group);
        lock.unlock();
        try {
            Parcel parcel = read_(group);
            lock.lock();
            done_.emplace(group, std::move(parcel));
        } catch (...) {
            if (!lock.owns_lock()) {
                lock.lock();
            }
            failure_ = failure_ ? failure_ : std::current_exception();
        }
        active_.erase(group);
        if (failure_ || queue_.empty()) {
            changed_.notify_all();
        }
    }
}

} // namespace scenepress::runtime
