#pragma once

#include "scenepress/runtime/gpu.hpp"

namespace scenepress::runtime {

/// The ticks between two readings of a clock that has so many bits, from 1 to 64, and wraps around.
constexpr uint64_t ticks_between(uint64_t first, uint64_t second, uint32_t valid_bits) {
    return (second - first) & (UINT64_MAX >> (64 - valid_bits));
}

/// Times a stretch of commands with the GPU's own clock.
class GpuTimer {
public:
    explicit GpuTimer(const Gpu& gpu);

    bool has_clock() const { return valid_bits_ > 0; }

    /// Outside any render pass.
    void start(VkCommandBuffer commands) const;
    void stop(VkCommandBuffer commands) const;
    /// Once the commands have finished. NaN if the queue has no clock.
    double milliseconds() const;

private:
    VkDevice device_;
    uint32_t valid_bits_;
    double nanoseconds_per_tick_;
    Owned<VkQueryPool> pool_;
};

} // namespace scenepress::runtime
