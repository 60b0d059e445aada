#include "plan.hpp"

#include <glm/vector_relational.hpp>

#include <map>
#include <utility>

namespace sp::dgf {

namespace {

using Entry = Plan::Entry;

Entry first_choice(const Call& call, const SceneView& scene, size_t index) {
    const PrimitiveView primitive = scene.primitive(index);
    if (!primitive.is_triangles() || !primitive.has("POSITION")) {
        return {};
    }
    const MeshData data(primitive);
    Entry entry{used_box(data.mesh())};
    if (!call.selected(scene, index)) {
        entry.exponent =
            lossless_exponent; // it keeps its floats, so its neighbors must keep those that they share
    } else if (call.has("max_error")) {
        entry.exponent = exponent_for_error(call.number("max_error"));
    } else {
        entry.exponent = exponent_for_bits(entry.box, call.integer("bits"));
    }
    entry.finest = entry.exponent;
    entry.space = scene.space(index);
    if (call.flag("decals") && !entry.box.empty()) {
        entry.layers = find_layers(data.mesh(), entry.box);
    }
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

void find_seams(std::vector<Entry>& entries) {
    std::vector<Entry*> sorted;
    for (Entry& entry : entries) {
        if (!entry.box.empty()) {
            sorted.push_back(&entry);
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

void refine_layers(std::vector<Entry>& entries) {
    std::vector<Layer> layers;
    for (size_t i = 0; i < entries.size(); ++i) {
        for (const Layer& layer : std::exchange(entries[i].layers, {})) {
            layers.push_back({entries[i].space, layer.axis, layer.faces_up, layer.box, layer.area, i,
                              entries[i].exponent});
        }
    }
    // A space's refined layers meet its primitives as one finer primitive would.
    std::map<uint32_t, Entry> refined;
    for (const Layer& layer : separate_layers(layers)) {
        entries[layer.primitive].layers.push_back(layer);
        Entry& all = refined.try_emplace(layer.space, Entry{{}, layer.exponent}).first->second;
        all.box.add(layer.box);
        all.exponent = std::min(all.exponent, layer.exponent);
    }
    for (Entry& entry : entries) {
        if (const auto found = refined.find(entry.space);
            found != refined.end() && overlap(entry.box, found->second.box)) {
            meet(entry, found->second);
        }
    }
}

/// `layers` are one primitive's, in the order of their planes.
void add_layers(SeamTable& seams, std::span<const Layer> layers, std::span<const glm::vec3> positions) {
    for (auto begin = layers.begin(); begin != layers.end();) {
        const std::span side(begin,
                             std::ranges::upper_bound(begin, layers.end(), begin->side(), {}, &Layer::side));
        for (const glm::vec3& position : positions) {
            const auto layer = std::ranges::lower_bound(side, position[begin->axis], {}, &Layer::height);
            if (layer != side.end() && overlap(layer->box, {position, position})) {
                seams.add(layer->space, {&position, 1}, layer->exponent);
            }
        }
        begin += std::ssize(side);
    }
}

SeamTable list_seams(const SceneView& scene, const std::vector<Entry>& entries) {
    const auto is_listed = [&](size_t i) { return entries[i].meets_coarser || !entries[i].layers.empty(); };
    size_t count = 0;
    for (size_t i = 0; i < entries.size(); ++i) {
        count += is_listed(i) ? scene.primitive(i).vertex_count() : 0;
    }
    SeamTable seams(count);
    parallel_each(entries.size(), [&](size_t i) {
        if (is_listed(i)) {
            const auto positions = scene.primitive(i).read<glm::vec3>("POSITION");
            parallel_for(positions.size(), 1 << 15, [&](size_t begin, size_t end) {
                if (entries[i].meets_coarser) {
                    seams.add(entries[i].space, positions.subspan(begin, end - begin), entries[i].exponent);
                }
                add_layers(seams, entries[i].layers, positions.subspan(begin, end - begin));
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
    if (call.flag("seams")) {
        find_seams(plan.entries);
    }
    refine_layers(plan.entries);
    plan.seams = list_seams(scene, plan.entries);
    return plan;
}

} // namespace sp::dgf
