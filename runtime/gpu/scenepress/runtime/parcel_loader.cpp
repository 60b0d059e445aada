#include "scenepress/runtime/parcel_loader.hpp"

#include <utility>

namespace scenepress::runtime {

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

void ParcelLoader::request(std::vector<Job> jobs) {
    // Half of the cores, and no more than keep up with one frame's copies.
    while (!jobs.empty() && threads_.size() < std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U)) {
        threads_.emplace_back([this] { work(); });
    }
    const std::scoped_lock lock(mutex_);
    queue_.clear();
    for (Job& job : jobs) {
        if (!active_.contains(job.group) && !done_.contains(job.group)) {
            queue_.push_back(std::move(job));
        }
    }
    if (!queue_.empty()) {
        changed_.notify_all();
    }
}

void ParcelLoader::forget(uint32_t first, uint32_t end) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(queue_, [&](const Job& job) { return job.group >= first && job.group < end; });
    for (auto& [group, is_of_use] : active_) {
        is_of_use = is_of_use && (group < first || group >= end);
    }
    done_.erase(done_.lower_bound(first), done_.lower_bound(end));
    failures_.erase(failures_.lower_bound(first), failures_.lower_bound(end));
}

std::map<uint32_t, Parcel> ParcelLoader::take() {
    const std::scoped_lock lock(mutex_);
    if (!failures_.empty()) {
        std::rethrow_exception(std::exchange(failures_, {}).begin()->second);
    }
    return std::exchange(done_, {});
}

void ParcelLoader::wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !failures_.empty() || (queue_.empty() && active_.empty()); });
}

void ParcelLoader::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return is_stopping_ || !queue_.empty(); });
        if (is_stopping_) {
            return;
        }
        const Job job = std::move(queue_.front());
        queue_.pop_front();
        active_[job.group] = true;
        lock.unlock();
        try {
            Parcel parcel = job.read();
            lock.lock();
            done_.emplace(job.group, std::move(parcel));
        } catch (...) {
            if (!lock.owns_lock()) {
                lock.lock();
            }
            failures_.emplace(job.group, std::current_exception());
        }
        if (!active_.extract(job.group).mapped()) {
            done_.erase(job.group);
            failures_.erase(job.group);
        }
        if (!failures_.empty() || queue_.empty()) {
            changed_.notify_all();
        }
    }
}

} // namespace scenepress::runtime
