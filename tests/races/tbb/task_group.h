#pragma once

#include <functional>
#include <thread>
#include <vector>

namespace tbb {

class task_group {
public:
    void run(std::function<void()> task) { threads_.emplace_back(std::move(task)); }
    void wait() { threads_.clear(); }

private:
    std::vector<std::jthread> threads_;
};

} // namespace tbb
