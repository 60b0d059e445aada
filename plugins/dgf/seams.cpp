#include "seams.hpp"

#include <hwy/cache_control.h>

#include <atomic>

namespace sp::dgf {

namespace {

// A slot holds a position's hash above its exponent, so of two slots for one position the finer is the
// smaller.
constexpr uint64_t exponent_mask = 0xff;
constexpr uint64_t empty_slot = 0;
constexpr size_t batch_size = 64;

uint64_t key_of(uint32_t space, glm::vec3 position) {
    const glm::uvec3 bits = glm::floatBitsToUint(position + 0.0F); // -0 becomes 0
    uint64_t hash = (uint64_t{bits.x} << 32 | bits.y) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32 ^ (uint64_t{space} << 32 | bits.z)) * 0xd6e8feb86659fd93;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
    return hash | exponent_mask;
}

/// Calls `visit(i, key, home slot)` for each position, with its slot already on the way to the cache.
template <class Visit>
void for_each_key(std::span<uint64_t> slots, uint32_t space, std::span<const glm::vec3> positions,
                  Visit visit) {
    const auto home = [&](uint64_t key) { return (key >> 32) * (slots.size() / 64) >> 26; };
    for (size_t first = 0; first < positions.size(); first += batch_size) {
        const size_t count = std::min(batch_size, positions.size() - first);
        uint64_t keys[batch_size];
        for (size_t i = 0; i < count; ++i) {
            keys[i] = key_of(space, positions[first + i]);
            hwy::Prefetch(&slots[home(keys[i])]);
        }
        for (size_t i = 0; i < count; ++i) {
            visit(first + i, keys[i], home(keys[i]));
        }
    }
}

} // namespace

SeamTable::SeamTable(size_t max_positions) : slots_((max_positions * 3 / 2 / 64 + 1) * 64) {
    parallel_for(slots_.size(), 1 << 16, [&](size_t begin, size_t end) {
        std::fill(slots_.begin() + begin, slots_.begin() + end, empty_slot);
    });
}

void SeamTable::add(uint32_t space, std::span<const glm::vec3> positions, int exponent) {
    for_each_key(slots_, space, positions, [&](size_t, uint64_t key, size_t at) {
        const uint64_t entry = (key & ~exponent_mask) + (exponent - lossless_exponent + 1);
        while (true) {
            const std::atomic_ref slot(slots_[at]);
            uint64_t old = slot.load(std::memory_order_relaxed);
            if (old != empty_slot && (old | exponent_mask) != key) {
                at = at + 1 == slots_.size() ? 0 : at + 1;
            } else if ((old != empty_slot && old <= entry) ||
                       slot.compare_exchange_weak(old, entry, std::memory_order_relaxed)) {
                return;
            }
        }
    });
}

void SeamTable::refine(uint32_t space, std::span<const glm::vec3> positions, std::span<int> exponents) const {
    for_each_key(slots_, space, positions, [&](size_t i, uint64_t key, size_t at) {
        for (; slots_[at] != empty_slot; at = at + 1 == slots_.size() ? 0 : at + 1) {
            if ((slots_[at] | exponent_mask) == key) {
                exponents[i] = std::min(exponents[i],
                                        static_cast<int>(slots_[at] & exponent_mask) - 1 + lossless_exponent);
                return;
            }
        }
    });
}

} // namespace sp::dgf
