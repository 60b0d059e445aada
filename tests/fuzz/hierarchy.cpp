#include "targets.hpp"

#include <scenepress/types/hierarchy.hpp>

namespace scenepress::fuzz {
namespace {

using sp::hierarchy::Part;

/// The cut that a walk from the roots finds, as a GPU's does.
std::vector<uint32_t> walk(std::span<const Part> parts, float max_error) {
    std::vector<uint32_t> pending;
    for (size_t i = parts.size(); i > 0 && parts[i - 1].is_root(); --i) {
        pending.push_back(static_cast<uint32_t>(i - 1));
    }
    std::vector<uint32_t> chosen;
    for (size_t next = 0; next < pending.size(); ++next) {
        require(pending.size() <= parts.size(), "a walk meets a part twice");
        const uint32_t index = pending[next];
        const Part& part = parts[index];
        if (part.error <= max_error) {
            chosen.push_back(index);
        } else if (parts[part.first_child].parent == index) {
            for (uint32_t i = 0; i < part.child_count; ++i) {
                pending.push_back(part.first_child + i);
            }
        }
    }
    std::ranges::sort(chosen);
    return chosen;
}

/// Each way down from a root to the finest level must pass through one part of the cut.
void check_cover(std::span<const Part> parts, std::span<const uint32_t> chosen) {
    std::vector<uint32_t> below(parts.size()); // of the cut, on each way down from a part
    for (uint32_t i = 0; i < parts.size(); ++i) {
        const Part& part = parts[i];
        below[i] = part.is_finest() ? 0 : below[part.first_child];
        for (uint32_t child = 0; child < part.child_count; ++child) {
            require(below[part.first_child + child] == below[i], "a cut covers a part of a group");
        }
        below[i] += std::ranges::binary_search(chosen, i) ? 1 : 0;
        require(!part.is_root() || below[i] == 1, "a cut has a hole or an overlap");
    }
}

} // namespace

void hierarchy(Input input) {
    std::vector<Part> parts(input.size() / sizeof(Part));
    std::ranges::copy(std::as_bytes(input.first(parts.size() * sizeof(Part))),
                      std::as_writable_bytes(std::span(parts)).begin());
    if (!sp::hierarchy::find_fault(parts).empty()) {
        return;
    }
    for (const Part& part : parts) {
        const std::vector<uint32_t> chosen = sp::hierarchy::cut_at(parts, part.error);
        require(chosen == walk(parts, part.error), "a walk finds another cut");
        check_cover(parts, chosen);
        check_cover(parts, sp::hierarchy::cut_at_level(parts, part.level));
    }
}

} // namespace scenepress::fuzz
