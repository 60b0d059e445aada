// Which groups of parts a pool should hold. It knows no GPU, file or thread.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace scenepress::runtime {

/// Keeps the rule that makes every cut watertight: a group is resident only while all of its parents' groups
/// are.
class Residency {
public:
    struct Group {
        /// A guess, until `set_bytes`.
        uint64_t bytes = 0;
        /// The groups that its parents are in, which come later. Those that never leave need not be named.
        std::vector<uint32_t> parents;
    };

    Residency(std::vector<Group> groups, uint64_t pool_bytes);

    /// Replaces the groups from `first` on, and adds any that are missing up to there. None of them is then
    /// resident or kept, and no other group may have had one for a parent.
    void replace(uint32_t first, std::vector<Group> groups);
    size_t size() const { return groups_.size(); }

    /// Decides which groups to **keep**: of those that are wanted, and their parents, as many as fit, by how
    /// much they are wanted. `wants` has a number for each group, which is 0 if it is not.
    void plan(std::span<const float> wants);

    /// The kept groups that were not resident at the last `plan`. Parents come before their children.
    std::span<const uint32_t> missing() const { return missing_; }
    /// Whether the last `plan` had to leave out a group that is wanted.
    bool is_short() const { return is_short_; }
    bool is_kept(uint32_t group) const { return states_[group].last_kept == plans_; }
    bool is_resident(uint32_t group) const { return states_[group].is_resident; }
    bool has_parents(uint32_t group) const;
    uint64_t bytes(uint32_t group) const { return groups_[group].bytes; }
    uint64_t resident_bytes() const { return resident_bytes_; }

    /// Of a group that is not resident. It counts from the next `plan`.
    void set_bytes(uint32_t group, uint64_t bytes);
    /// The group must be kept, and have its parents.
    void enter(uint32_t group);
    /// Lets go of the group that was kept longest ago, if any resident one is not kept now.
    std::optional<uint32_t> evict();
    /// The pool's free space is in pieces too small for this kept group, so later plans keep less.
    void make_way_for(uint32_t group);

private:
    struct State {
        uint64_t last_kept = 0;
        float urgency = 0;
        bool is_resident = false;
    };

    /// Sets each group's urgency, and returns those that have any.
    std::vector<uint32_t> weigh(std::span<const float> wants);

    std::vector<Group> groups_;
    std::vector<State> states_;
    uint64_t full_budget_;
    uint64_t budget_;
    uint64_t plans_ = 1;
    uint64_t kept_bytes_ = 0;
    uint64_t resident_bytes_ = 0;
    bool is_short_ = false;
    std::vector<uint32_t> missing_;
    /// Found at the first `evict` after a plan. The next to go is last.
    std::optional<std::vector<uint32_t>> spare_;
};

} // namespace scenepress::runtime
