#include "scenepress/graph/stages.hpp"

#include "scenepress/graph/growth.hpp"
#include "scenepress/graph/largest_first.hpp"
#include "scenepress/graph/losses.hpp"
#include "scenepress/graph/stopwatch.hpp"
#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/document.hpp"
#include "scenepress/scene/levels.hpp"
#include "scenepress/scene/parallel.hpp"
#include "scenepress/scene/share.hpp"

#include <numeric>
#include <set>
#include <utility>

namespace scenepress {
namespace {

bool is_per_primitive(const PlannedNode& node) {
    return node.declaration && node.declaration->run_primitive;
}

bool can_join(const Plan& plan, const Stage& stage, const PlannedNode& node) {
    // A decoder moves no vertex, but brings to light the positions that clusters hold.
    const auto keeps_positions = [&](size_t index) {
        return (plan.nodes[index].declaration->flags & (SP_NODE_KEEPS_POSITIONS | SP_NODE_DECODES)) ==
               SP_NODE_KEEPS_POSITIONS;
    };
    // What a decoder leaves out may still need `decode_imported`.
    const PlannedNode& last = plan.nodes[stage.back()];
    const bool decodes_some =
        is_per_primitive(last) && last.declaration->flags & SP_NODE_DECODES && !last.filters.empty();
    return is_per_primitive(last) && !decodes_some &&
           (!node.declaration->prepare || std::ranges::all_of(stage, keeps_positions));
}

/// Indices that are known to fit so many vertices. Holding the buffer keeps its address from being reused.
struct CheckedIndices {
    explicit CheckedIndices(const Primitive& valid) : vertex_count(valid.vertex_count()) {
        if (const Stream* indices = valid.find(SP_INDICES)) {
            buffer = indices->buffer;
            count = indices->count;
        }
    }

    bool cover(const Stream& indices, uint64_t vertices) const {
        return indices.buffer.data() == buffer.data() && indices.buffer.size() == buffer.size() &&
               indices.count == count && vertices >= vertex_count;
    }

    uint64_t vertex_count;
    Buffer buffer;
    uint64_t count = 0;
};

/// Catches the slips of a plugin that would make a later node read out of bounds, or the output unreadable.
void check_result(const ActiveNode& node, const CheckedIndices& before, const Primitive& after) {
    validate_form(after);
    const Stream* indices = after.find(SP_INDICES);
    if (!node.planned().is_shipped || (indices && !before.cover(*indices, after.vertex_count()))) {
        validate(after);
    }
}

/// A plugin that knows no levels of detail and sets other triangles leaves them all as one surface. It must
/// then start again from the finest.
bool may_mix_levels(const ActiveNode& node, const Primitive& primitive) {
    return !node.planned().is_shipped && !(node.declaration().flags & SP_NODE_REMOVES_SIDE_STREAMS) &&
           !hierarchy_of(primitive).empty();
}

/// A node that takes whole scenes may write files, so it cannot start again.
void refuse_mixed_levels(const ActiveNode& node, const Scene& before, const Scene& after) {
    std::set<uint64_t> mixed; // the triangles in all levels
    for (const auto& primitive : before.primitives) {
        if (may_mix_levels(node, *primitive)) {
            mixed.insert(primitive->triangle_count());
        }
    }
    for (const auto& primitive : before.primitives) {
        if (hierarchy_of(*primitive).empty()) {
            mixed.erase(primitive->triangle_count());
        }
    }
    for (size_t i = 0; i < after.primitives.size(); ++i) {
        if (hierarchy_of(*after.primitives[i]).empty() &&
            mixed.contains(after.primitives[i]->triangle_count())) {
            throw Error(after.document->label(i) +
                        ": it has made one surface of all levels of detail; put `cut` before it");
        }
    }
}

void note_empty_selection(ActiveNode& node, const Scene& scene) {
    if (node.planned().is_paired) {
        return;
    }
    for (size_t i = 0; i < scene.primitives.size(); ++i) {
        if (node.selected(scene, i) || node.passes_through(scene, i)) {
            return;
        }
    }
    node.warn("primitives left out by `only` or `except`, which is all of them", scene.primitives.size());
}

/// Comes before the whole stage, since `prepare` must see the geometry that its node will get.
void decode_imported(ActiveNode& node, Scene& scene) {
    const auto is_encoded = [](const auto& primitive) { return primitive->is_encoded(); };
    if (!node.planned().expects_plain || node.declaration().flags & SP_NODE_DECODES ||
        std::ranges::none_of(scene.primitives, is_encoded)) {
        return;
    }
    const Stopwatch watch;
    const std::vector<std::vector<size_t>> copies = copies_in(scene);
    parallel_each(copies.size(), [&](size_t i) {
        const auto plain = std::make_shared<const Primitive>(decode(*scene.primitives[copies[i].front()]));
        for (const size_t index : copies[i]) {
            warn_of_losses(node, index, scene.primitives[index]->side_streams(), *plain,
                           "since compressed input is decoded first");
            scene.primitives[index] = plain;
        }
    });
    node.note("compressed input decoded first, whose errors add to the new ones", 1);
    node.report().seconds += watch.seconds();
}

/// Holds on to no geometry, but still tells which primitives have a fixed order.
Scene without_streams(Scene scene, const TypeRegistry& types) {
    Primitive empty(types);
    const auto free = std::make_shared<const Primitive>(empty);
    empty.set_fixed_order(true);
    const auto fixed = std::make_shared<const Primitive>(empty);
    for (auto& primitive : scene.primitives) {
        primitive = primitive->has_fixed_order() ? fixed : free;
    }
    return scene;
}

/// A node that builds a primitive anew under the same document has not freed its order.
void keep_fixed_orders(const Scene& before, Scene& after) {
    for (size_t i = 0; before.document == after.document && i < after.primitives.size(); ++i) {
        if (before.primitives[i]->has_fixed_order() && !after.primitives[i]->has_fixed_order()) {
            const auto fixed = std::make_shared<Primitive>(*after.primitives[i]);
            fixed->set_fixed_order(true);
            after.primitives[i] = fixed;
        }
    }
}

/// What a node made of the first of several copies of a primitive.
struct Precedent {
    Primitive before;
    Primitive after;
};

class PrimitiveStage {
public:
    PrimitiveStage(std::span<ActiveNode* const> nodes, const Scene& scene)
        : nodes_(nodes), document_only_(without_streams(scene, nodes[0]->registry().types())),
          work_(nodes.size()) {
        for (ActiveNode* node : nodes) {
            const Stopwatch watch;
            note_empty_selection(*node, scene);
            prepared_.push_back(located([&] { return node->planned().id; },
                                        [&] { return prepare_node(node->declaration(), *node, scene); }));
            node->report().seconds += watch.seconds();
        }
    }

    /// Replaces the primitives with these numbers, which are copies of one.
    void run(std::span<const size_t> copies, Scene& scene, const std::function<void()>& node_done) {
        std::vector<std::optional<Precedent>> precedents(nodes_.size());
        const size_t first = copies.front();
        scene.primitives[first] = pass(first, scene, node_done, [&](size_t step, Primitive& primitive) {
            if (copies.size() > 1 && nodes_[step]->declaration().flags & SP_NODE_SAME_FOR_COPIES) {
                Precedent& precedent = precedents[step].emplace(Precedent{primitive, primitive});
                run_node(step, first, primitive);
                precedent.after = primitive;
            } else {
                run_node(step, first, primitive);
            }
        });
        parallel_each(copies.size() - 1, [&](size_t i) {
            const size_t index = copies[i + 1];
            const auto result = pass(index, scene, node_done, [&](size_t step, Primitive& primitive) {
                if (precedents[step] && are_equal(precedents[step]->before, primitive)) {
                    primitive = precedents[step]->after;
                } else {
                    run_node(step, index, primitive);
                }
            });
            scene.primitives[index] =
                are_equal(*result, *scene.primitives[first]) ? scene.primitives[first] : result;
        });
    }

    void share_time(double elapsed) const {
        const double total = std::accumulate(work_.begin(), work_.end(), 0.0);
        for (size_t i = 0; total > 0 && i < nodes_.size(); ++i) {
            nodes_[i]->report().seconds += elapsed * work_[i] / total;
        }
    }

private:
    std::string place_of(const ActiveNode& node, size_t index) const {
        const std::string file(node.origin_of(index));
        return (file.empty() ? "" : file + ": merged ") + document_only_.document->label(index) + ": " +
               node.planned().id;
    }

    /// Takes a primitive out of the scene, and calls `apply` for each node that is to work on it.
    template <class Apply>
    std::shared_ptr<const Primitive> pass(size_t index, Scene& scene, const std::function<void()>& node_done,
                                          const Apply& apply) {
        Primitive primitive = *std::exchange(scene.primitives[index], nullptr);
        std::vector<double> seconds(nodes_.size());
        for (size_t step = 0; step < nodes_.size(); ++step) {
            const Stopwatch watch;
            ActiveNode& node = *nodes_[step];
            if (node.is_cancelled()) {
                throw Error("cancelled");
            }
            if (node.selected(document_only_, index)) {
                const std::vector<Stream> side_streams = primitive.side_streams();
                located([&] { return place_of(node, index); }, [&] { apply(step, primitive); });
                warn_of_losses(node, index, side_streams, primitive);
            } else if (node.passes_through(document_only_, index)) {
                node.note("primitives passed through, since an extension names their vertices by number", 1);
            }
            seconds[step] = watch.seconds();
            node_done();
        }
        const std::scoped_lock lock(mutex_);
        std::ranges::transform(work_, seconds, work_.begin(), std::plus());
        return std::make_shared<const Primitive>(std::move(primitive));
    }

    void run_node(size_t step, size_t index, Primitive& primitive) const {
        ActiveNode& node = *nodes_[step];
        const CheckedIndices before(primitive);
        const auto levels = may_mix_levels(node, primitive) ? std::optional(primitive) : std::nullopt;
        run_primitive_node(node.declaration(), node.call_for(index), prepared_[step].get(), document_only_,
                           index, primitive);
        check_result(node, before, primitive);
        if (levels && hierarchy_of(primitive).empty()) {
            primitive = finest_level(*levels);
            run_node(step, index, primitive);
        }
    }

    std::span<ActiveNode* const> nodes_;
    std::vector<std::shared_ptr<void>> prepared_;
    Scene document_only_;
    std::mutex mutex_;
    std::vector<double> work_;
};

Scene run_nodes(std::span<ActiveNode* const> nodes, Scene scene, const std::function<void(double)>& advance) {
    if (nodes.empty()) {
        return scene;
    }
    PrimitiveStage stage(nodes, scene);
    const Stopwatch watch;
    const std::vector<std::vector<size_t>> copies = copies_in(scene);
    std::vector<uint64_t> sizes(copies.size());
    std::ranges::transform(copies, sizes.begin(), [&](const std::vector<size_t>& numbers) {
        return finest_triangle_count(*scene.primitives[numbers.front()]) + 1;
    });
    const auto total = static_cast<double>((triangle_count(scene) + scene.primitives.size()) * nodes.size());
    parallel_largest_first(sizes, [&](size_t i) {
        stage.run(copies[i], scene, [&] { advance(static_cast<double>(sizes[i]) / total); });
    });
    share_geometry(scene);
    stage.share_time(watch.seconds());
    return scene;
}

} // namespace

std::vector<Stage> fuse_stages(const Plan& plan) {
    std::vector<size_t> readers(plan.nodes.size());
    for (const PlannedNode& node : plan.nodes) {
        for (const size_t input : node.inputs) {
            ++readers[input];
        }
    }
    if (plan.result) {
        ++readers[*plan.result];
    }
    std::vector<Stage> stages;
    std::vector<size_t> stage_of;
    for (size_t i = 0; i < plan.nodes.size(); ++i) {
        const PlannedNode& node = plan.nodes[i];
        if (is_per_primitive(node) && readers[node.inputs.at(0)] == 1 &&
            can_join(plan, stages[stage_of[node.inputs[0]]], node)) {
            stage_of.push_back(stage_of[node.inputs[0]]);
        } else {
            stage_of.push_back(stages.size());
            stages.emplace_back();
        }
        stages[stage_of.back()].push_back(i);
    }
    return stages;
}

Scene run_primitive_stage(std::span<ActiveNode* const> nodes, Scene scene,
                          const std::function<void(double)>& advance) {
    decode_imported(*nodes.front(), scene);
    share_geometry(scene);
    return run_without_growth(nodes, std::move(scene), [&](std::span<ActiveNode* const> chosen, Scene input) {
        const bool is_first_try = chosen.size() == nodes.size();
        return run_nodes(chosen, std::move(input), is_first_try ? advance : [](double) {});
    });
}

Scene run_scene_stage(ActiveNode& node, std::span<const Scene> inputs) {
    const Stopwatch watch;
    std::vector<const Scene*> pointers;
    for (const Scene& input : inputs) {
        pointers.push_back(&input);
    }
    // An original is seen with the sharing that the nodes which worked on it saw.
    Scene original;
    if (node.declaration().flags & SP_NODE_COMPARES && inputs.size() == 2) {
        share_geometry(original = inputs[1]);
        pointers[1] = &original;
    }
    Scene scene = run_scene_node(node.declaration(), node, pointers);
    if (!inputs.empty()) {
        note_empty_selection(node, inputs.front());
        const auto& before = inputs.front().primitives;
        const Primitive nothing(node.registry().types());
        parallel_for(scene.primitives.size(), 64, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) {
                located([&] { return scene.document->label(i); },
                        [&] {
                            check_result(node, CheckedIndices(i < before.size() ? *before[i] : nothing),
                                         *scene.primitives[i]);
                        });
            }
        });
        refuse_mixed_levels(node, inputs.front(), scene);
        keep_fixed_orders(inputs.front(), scene);
        warn_of_losses(node, node.declaration().flags & SP_NODE_COMPARES ? inputs.first(1) : inputs, scene);
        share_geometry(scene);
    }
    node.report().seconds = watch.seconds();
    return scene;
}

} // namespace scenepress
