#include "scenepress/runtime/residency.hpp"

#include <algorithm>
#include <cassert>

namespace scenepress::runtime {
namespace {

/// A group must be wanted this much more than a resident one to take its place, so that the two do not take
/// turns.
constexpr float incumbency = 1.25F;

} // namespace

// A little room is left, since free space comes in pieces.
Residency::Residency(std::vector<Group> groups, uint64_t pool_bytes)
    : groups_(std::move(groups)), states_(groups_.size()), full_budget_(pool_bytes - pool_bytes / 16),
      budget_(full_budget_) {}

void Residency::replace(uint32_t first, std::vector<Group> groups) {
    groups_.resize(std::max(groups_.size(), first + groups.size()));
    states_.resize(groups_.size());
    for (uint32_t i = first; i < first + groups.size(); ++i) {
        resident_bytes_ -= is_resident(i) ? bytes(i) : 0;
        groups_[i] = std::move(groups[i - first]);
        states_[i] = {};
    }
    std::erase_if(missing_, [&](uint32_t group) { return !is_kept(group); });
    spare_.reset();
}

std::vector<uint32_t> Residency::weigh(std::span<const float> wants) {
    for (size_t i = 0; i < states_.size(); ++i) {
        states_[i].urgency = wants[i] * (states_[i].is_resident ? incumbency : 1);
    }
    std::vector<uint32_t> wanted;
    for (uint32_t i = 0; i < states_.size(); ++i) {
        if (states_[i].urgency > 0) {
            wanted.push_back(i);
            for (const uint32_t parent : groups_[i].parents) {
                assert(parent > i);
                states_[parent].urgency = std::max(states_[parent].urgency, states_[i].urgency);
            }
        }
    }
    return wanted;
}

void Residency::plan(std::span<const float> wants) {
    assert(wants.size() == groups_.size());
    std::vector<uint32_t> wanted = weigh(wants);
    // Any beginning of this order has all of its groups' parents.
    const auto rank = [&](uint32_t group) { return std::pair(states_[group].urgency, group); };
    uint64_t wanted_bytes = 0;
    for (const uint32_t group : wanted) {
        wanted_bytes += groups_[group].bytes;
    }
    is_short_ = wanted_bytes > budget_;
    if (is_short_) {
        std::ranges::sort(wanted, std::greater(), rank);
    } else {
        budget_ = full_budget_;
    }
    ++plans_;
    kept_bytes_ = 0;
    missing_.clear();
    spare_.reset();
    for (const uint32_t group : wanted) {
        if (kept_bytes_ + groups_[group].bytes > budget_) {
            break;
        }
        kept_bytes_ += groups_[group].bytes;
        states_[group].last_kept = plans_;
        if (!states_[group].is_resident) {
            missing_.push_back(group);
        }
    }
    std::ranges::sort(missing_, std::greater(), rank);
}

bool Residency::has_parents(uint32_t group) const {
    return std::ranges::all_of(groups_[group].parents, [&](uint32_t parent) { return is_resident(parent); });
}

void Residency::set_bytes(uint32_t group, uint64_t bytes) {
    assert(!is_resident(group));
    groups_[group].bytes = bytes;
}

void Residency::enter(uint32_t group) {
    assert(is_kept(group) && !is_resident(group) && has_parents(group));
    states_[group].is_resident = true;
    resident_bytes_ += groups_[group].bytes;
}

// A parent is kept whenever its child is, and comes later. So in this order no group leaves before its
// children.
std::optional<uint32_t> Residency::evict() {
    if (!spare_) {
        spare_.emplace();
        for (uint32_t i = 0; i < states_.size(); ++i) {
            if (is_resident(i) && !is_kept(i)) {
                spare_->push_back(i);
            }
        }
        std::ranges::sort(*spare_, std::greater(),
                          [&](uint32_t group) { return std::pair(states_[group].last_kept, group); });
    }
    if (spare_->empty()) {
        return std::nullopt;
    }
    const uint32_t group = spare_->back();
    spare_->pop_back();
    states_[group].is_resident = false;
    resident_bytes_ -= groups_[group].bytes;
    return group;
}

void Residency::make_way_for(uint32_t group) {
    assert(is_kept(group));
    budget_ = kept_bytes_ - std::clamp<uint64_t>(groups_[group].bytes, 1, kept_bytes_);
}

} // namespace scenepress::runtime
