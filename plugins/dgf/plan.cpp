#include "plan.hpp"

#include <glm/vector_relational.hpp>

namespace sp::dgf {

namespace {

using Entry = Plan::Entry;

Entry first_choice(const Call& call, const SceneView& scene, size_t index) {
    const PrimitiveView primitive = scene.primitive(index);
    if (!primitive.is_triangles() || !primitive.has("POSITION")) {
        return {};
    }
    Entry entry{used_box(MeshData(primitive).mesh())};
    if (!call.selected(scene, index)) {
        entry.exponent =
            lossless_exponent; // it keeps its floats, so its neighbors must keep those that they share
    } else if (call.has("max_error")) {
        entry.exponent = exponent_for_error(call.number("max_error"));
    } else {
        entry.exponent = exponent_for_bits(entry.box, call.integer("bits"));
    }
    entry.finest = entry.exponent;
    return entry;
}

bool overlap(const Box& a, const Box& b) {
    return glm::all(glm::lessThanEqual(a.min, b.max)) && glm::all(glm::lessThanEqual(b.min, a.max));
}

void meet(Entry& coarse, Entry& fine) {
    if (fine.exponent < coarse.exponent) {
        coarse.meets_finer = fine.meets_coarser = true;
        coarse.finest = std::min(coarse.finest, fine.exponent);
    }
}

/// `group` is one space's primitives, finest first.
void find_meetings(std::span<Entry* const> group) {
    // Comparing boxes only saves work, and past this many it would cost more than it saves.
    constexpr size_t most_to_compare = 2000;
    for (size_t i = 0; i < group.size(); ++i) {
        if (group.size() > most_to_compare) {
            meet(*group[i], *group.front());
            meet(*group.back(), *group[i]);
            continue;
        }
        for (size_t finer = 0; group[finer]->exponent < group[i]->exponent; ++finer) {
            if (overlap(group[i]->box, group[finer]->box)) {
                meet(*group[i], *group[finer]);
            }
        }
    }
}

void find_meetings(const SceneView& scene, std::vector<Entry>& entries) {
    std::vector<Entry*> sorted;
    for (size_t i = 0; i < entries.size(); ++i) {
        if (!entries[i].box.empty()) {
            entries[i].space = scene.space(i);
            sorted.push_back(&entries[i]);
        }
    }
    std::ranges::sort(sorted, {},
                      [](const Entry* entry) { return std::pair(entry->space, entry->exponent); });
    for (auto begin = sorted.begin(); begin != sorted.end();) {
        const auto end = std::find_if(begin, sorted.end(),
                                      [&](const Entry* entry) { return entry->space != (*begin)->space; });
        find_meetings({begin, end});
        begin = end;
    }
}

SeamTable list_seams(const SceneView& scene, const std::vector<Entry>& entries) {
    size_t count = 0;
    for (size_t i = 0; i < entries.size(); ++i) {
        count += entries[i].meets_coarser ? scene.primitive(i).vertex_count() : 0;
    }
    SeamTable seams(count);
    parallel_each(entries.size(), [&](size_t i) {
        if (entries[i].meets_coarser) {
            const auto positions = scene.primitive(i).read<glm::vec3>("POSITION");
            parallel_for(positions.size(), 1 << 15, [&](size_t begin, size_t end) {
                seams.add(entries[i].space, positions.subspan(begin, end - begin), entries[i].exponent);
            });
        }
    });
    return seams;
}

} // namespace

Rounding Plan::rounding(size_t primitive) const {
    const Entry& entry = entries[primitive];
    return {place_grid(entry.box, entry.exponent, entry.finest), entry.meets_finer ? &seams : nullptr,
            entry.space};
}

Plan plan_grids(const Call& call, const SceneView& scene) {
    Plan plan{std::vector<Entry>(scene.primitive_count())};
    parallel_each(plan.entries.size(), [&](size_t i) { plan.entries[i] = first_choice(call, scene, i); });
    if (call.flag("seams") && plan.entries.size() > 1) {
        find_meetings(scene, plan.entries);
        plan.seams = list_seams(scene, plan.entries);
    }
    return plan;
}

} // namespace sp::dgf
