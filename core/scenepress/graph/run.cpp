#include "scenepress/graph/run.hpp"

#include "scenepress/gltf/check_scene.hpp"
#include "scenepress/gltf/gltf.hpp"
#include "scenepress/graph/stages.hpp"
#include "scenepress/graph/stopwatch.hpp"
#include "scenepress/graph/text.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/scene/document.hpp"
#include "scenepress/scene/levels.hpp"
#include "scenepress/scene/parallel.hpp"

#include <atomic>
#include <deque>
#include <set>
#include <utility>

namespace scenepress {
namespace {

namespace fs = std::filesystem;

std::vector<MeshSize> mesh_sizes(const Scene& scene, Sizes sizes) {
    const Document& document = *scene.document;
    std::vector<MeshSize> meshes;
    for (size_t first = 0; first < scene.primitives.size();) {
        const size_t mesh = document.mesh_of(first);
        const size_t end = document.first_primitive(mesh + 1);
        const auto primitives = std::span(scene.primitives).subspan(first, end - first);
        const std::string name = document.mesh_name(first);
        meshes.push_back({name.empty() ? "mesh " + std::to_string(mesh) : name, 0,
                          SceneReport{.streams = stream_sizes(primitives, sizes)}.geometry_bytes()});
        for (const auto& primitive : primitives) {
            meshes.back().triangles += finest_triangle_count(*primitive);
        }
        first = end;
    }
    return meshes;
}

uint64_t bytes_read_by(const ActiveNode& node) {
    std::set<fs::path> files;
    for (const InputFiles& input : node.inputs()) {
        std::ranges::copy(input.opened(), std::inserter(files, files.end()));
    }
    uint64_t bytes = 0;
    for (const fs::path& file : files) {
        bytes += size_on_disk(file);
    }
    return bytes;
}

class Executor {
public:
    Executor(const Plan& plan, RunOptions options) : plan_(plan), options_(std::move(options)) {
        if (plan.result.has_value() != (options_.scene.document != nullptr)) {
            throw UsageError(plan.name + ": a scene in memory goes with a pipeline loaded with `in_memory`");
        }
        const RunPaths paths{options_.input, options_.output};
        output_paths(plan, {&paths, 1});
        for (const PlannedNode& node : plan.nodes) {
            nodes_.emplace_back(node, *plan.registry, paths, outputs_, stop_.get_token());
        }
        for (Stage& stage : fuse_stages(plan)) {
            const size_t inputs = plan.nodes[stage.front()].inputs.size();
            jobs_.push_back({std::move(stage), std::vector<Scene>(inputs), inputs});
        }
        read_.resize(plan.nodes.size());
        written_.resize(plan.nodes.size());
        origins_.resize(plan.nodes.size());
        for (const ActiveNode& node : nodes_) {
            input_names_.push_back(to_text(node.path(SP_PARAM_INPUT_PATH).value_or(fs::path())));
        }
    }

    RunResult run() {
        const Stopwatch watch;
        Report report{plan_.name, options_.input};
        const std::stop_callback pass_on(options_.stop, [&] { stop_.request_stop(); });
        attempt(report, [&] {
            start(jobs_without_inputs());
            if (failure_) {
                std::rethrow_exception(failure_);
            }
            read_back();
        });
        if (options_.stop.stop_requested()) {
            report.error = "cancelled";
        }
        attempt(report, [&] { check_inputs(); }); // a change may well be the cause of an earlier error
        gather(report);
        if (report.error.empty()) {
            attempt(report, [&] { commit(report); });
        }
        report.seconds = watch.seconds();
        if (!report.error.empty()) {
            report.outputs.clear();
            throw RunError(std::move(report));
        }
        return {std::move(report), std::move(result_)};
    }

private:
    /// A stage holds its own copy of each input, so a result is freed when its last reader is done.
    struct Job {
        Stage stage;
        std::vector<Scene> inputs;
        size_t missing;
    };

    template <class Work>
    void attempt(Report& report, const Work& work) const {
        try {
            work();
        } catch (const std::bad_alloc&) {
            report.error = to_text(options_.input) + ": out of memory";
        } catch (const std::exception& error) {
            report.error = error.what();
        }
    }

    std::vector<Job*> jobs_without_inputs() {
        std::vector<Job*> ready;
        for (Job& job : jobs_) {
            if (job.missing == 0) {
                ready.push_back(&job);
            }
        }
        return ready;
    }

    void start(std::vector<Job*> ready) {
        try {
            while (ready.size() == 1 && !stop_.stop_requested()) {
                ready = run_job(*ready.front());
            }
        } catch (...) {
            // Failures that follow the first may be only the cancelling that it causes.
            if (stop_.request_stop()) {
                failure_ = std::current_exception();
            }
        }
        if (stop_.stop_requested()) {
            return;
        }
        parallel_each(ready.size(), [&](size_t i) { start({ready[i]}); });
    }

    /// Returns the jobs that were waiting only for this one.
    std::vector<Job*> run_job(Job& job) {
        const size_t last = job.stage.back();
        const Scene scene = compute(job.stage, std::move(job.inputs));
        if (plan_.nodes[last].inputs.empty()) {
            read_[last] = summarize(last, scene, SP_PARAM_INPUT_PATH);
            read_[last]->file_bytes = size_on_disk(read_[last]->path);
            read_[last]->total_bytes = bytes_read_by(nodes_[last]);
        }
        if (nodes_[last].path(SP_PARAM_OUTPUT_PATH) || plan_.result == last) {
            written_[last] = summarize(last, scene, SP_PARAM_OUTPUT_PATH);
            written_[last]->total_bytes = nodes_[last].report().bytes_written;
        }
        if (plan_.result == last) {
            result_ = scene;
        }
        return hand_on(last, scene);
    }

    std::vector<Job*> hand_on(size_t node, const Scene& scene) {
        std::vector<Job*> ready;
        const std::scoped_lock lock(mutex_);
        for (Job& reader : jobs_) {
            const std::vector<size_t>& inputs = plan_.nodes[reader.stage.front()].inputs;
            for (size_t slot = 0; slot < inputs.size(); ++slot) {
                if (inputs[slot] != node) {
                    continue;
                }
                reader.inputs[slot] = scene;
                if (--reader.missing == 0) {
                    ready.push_back(&reader);
                }
            }
        }
        return ready;
    }

    Scene compute(const Stage& stage, std::vector<Scene> inputs) {
        ActiveNode& first = nodes_[stage.front()];
        const auto advance = [&](double share) {
            if (options_.progress) {
                options_.progress(done_ += share * static_cast<double>(stage.size()) /
                                           static_cast<double>(nodes_.size()));
            }
        };
        if (!first.planned().declaration) {
            return std::exchange(options_.scene, {});
        }
        const std::string files = join(files_of(stage.front()), ", ");
        const Origins origins = incoming_origins(stage.front(), inputs);
        for (const size_t index : stage) {
            nodes_[index].set_origins(files, origins);
        }
        try {
            if (first.declaration().run_primitive) {
                origins_[stage.back()] = origins;
                std::vector<ActiveNode*> nodes;
                for (const size_t index : stage) {
                    nodes.push_back(&nodes_[index]);
                }
                return run_primitive_stage(nodes, std::move(inputs.front()), advance);
            }
            Scene scene = run_scene_stage(first, inputs);
            check_made(first, inputs, scene);
            if (!origins.empty()) {
                const size_t used = first.planned().scene_inputs().size();
                origins_[stage.back()] = trace_origins(std::span(inputs).first(used), origins, scene);
            }
            advance(1);
            return scene;
        } catch (const Error& error) {
            throw Error(with_place(stage.front(), error.what()));
        }
    }

    /// Finds a broken document while it is known which node made it.
    static void check_made(const ActiveNode& node, std::span<const Scene> inputs, const Scene& scene) {
        const auto is_same = [](const Buffer& a, const Buffer& b) {
            return a.data() == b.data() && a.size() == b.size();
        };
        const bool is_unchanged = !inputs.empty() && inputs[0].document == scene.document &&
                                  std::ranges::equal(inputs[0].views, scene.views, is_same);
        const auto path = node.path(SP_PARAM_INPUT_PATH);
        const bool is_from_reader = node.planned().is_shipped && inputs.empty() && path && is_gltf(*path);
        if (!is_unchanged && !is_from_reader) {
            located([] { return "its result is not valid"; }, [&] { gltf::check_scene(scene); });
        }
    }

    /// The last guard against other plugins: only the reader itself knows all that it refuses.
    void read_back() {
        std::vector<std::string> suspects;
        for (const PlannedNode& node : plan_.nodes) {
            if (!node.is_shipped) {
                suspects.push_back(ticked(node.id));
            }
        }
        for (const ActiveNode& node : nodes_) {
            const auto path = node.path(SP_PARAM_OUTPUT_PATH);
            if (path && is_gltf(*path) && node.planned().is_shipped && !suspects.empty()) {
                InputFiles files(*path, {},
                                 [&](const fs::path& file) { return outputs_.temporary_of(file); });
                try {
                    read_gltf(files, plan_.registry->types());
                } catch (const Error& error) {
                    throw Error(error.what() + ("; it was not written, since " + join(suspects, " or ") +
                                                " made it unreadable"));
                }
            }
        }
    }

    void check_inputs() const {
        for (const ActiveNode& node : nodes_) {
            for (const InputFiles& files : node.inputs()) {
                files.check_unchanged();
            }
        }
    }

    void commit(Report& report) {
        if (options_.approve) {
            options_.approve(report);
        }
        report.files_written = outputs_.commit();
        for (SceneReport& output : report.outputs) {
            output.file_bytes = size_on_disk(output.path);
            output.total_bytes =
                std::max(output.total_bytes, output.file_bytes); // as a plugin's own format has
        }
    }

    /// Puts the input files and a scene node's id before its message, unless that starts with the node's own
    /// file, or with the one that a merged primitive came from.
    std::string with_place(size_t index, std::string message) const {
        const ActiveNode& node = nodes_[index];
        const bool is_per_primitive = node.declaration().run_primitive != nullptr;
        const std::vector<std::string> files = files_of(index);
        std::vector<std::string> places = is_per_primitive ? files : std::vector<std::string>();
        for (const sp_param_kind kind : {SP_PARAM_INPUT_PATH, SP_PARAM_OUTPUT_PATH}) {
            if (const auto path = node.path(kind)) {
                places.push_back(to_text(*path));
            }
        }
        if (std::ranges::any_of(places,
                                [&](const std::string& file) { return message.starts_with(file + ":"); })) {
            return message;
        }
        if (!is_per_primitive) {
            message = node.planned().id + ": " + message;
        }
        return files.empty() ? message : join(files, ", ") + ": " + message;
    }

    /// The names of the files that a node's scene is made from.
    std::vector<std::string> files_of(size_t index) const {
        std::vector<std::string> files;
        for (const size_t source : sources_of(index)) {
            if (const std::string& name = input_names_[source];
                !name.empty() && std::ranges::count(files, name) == 0) {
                files.push_back(name);
            }
        }
        return files;
    }

    /// Those of the primitives that a node is given, or nothing if they all come from one place.
    Origins incoming_origins(size_t index, std::span<const Scene> scenes) const {
        Origins origins;
        if (sources_of(index).size() == 1) {
            return origins;
        }
        for (size_t slot = 0; const size_t input : plan_.nodes[index].scene_inputs()) {
            const size_t end = origins.size() + scenes[slot++].primitives.size();
            origins.insert(origins.end(), origins_[input].begin(), origins_[input].end());
            origins.resize(end, input_names_[sources_of(input).front()]);
        }
        return origins;
    }

    /// The nodes without inputs that a node's scene is made from.
    std::vector<size_t> sources_of(size_t index) const {
        std::vector<size_t> sources;
        for (std::set<size_t> pending{index}; !pending.empty();) {
            const size_t next = pending.extract(std::prev(pending.end())).value();
            const auto inputs = plan_.nodes[next].scene_inputs();
            pending.insert(inputs.begin(), inputs.end());
            if (inputs.empty()) {
                sources.insert(sources.begin(), next);
            }
        }
        return sources;
    }

    SceneReport summarize(size_t index, const Scene& scene, sp_param_kind path_kind) const {
        const Sizes sizes = path_kind == SP_PARAM_OUTPUT_PATH ? Sizes::as_written : Sizes::as_held;
        return {.node = plan_.nodes[index].id,
                .path = nodes_[index].path(path_kind).value_or(fs::path()),
                .triangles = triangle_count(scene),
                .streams = stream_sizes(scene.primitives, sizes),
                .meshes = options_.mesh_sizes ? mesh_sizes(scene, sizes) : std::vector<MeshSize>()};
    }

    void gather(Report& report) {
        const std::vector<fs::path> plugins = plan_.registry->files();
        std::set<fs::path> files(plugins.begin(), plugins.end());
        files.insert(plan_.files.begin(), plan_.files.end());
        std::vector<size_t> input_numbers(nodes_.size());
        for (size_t i = 0; i < nodes_.size(); ++i) {
            for (const InputFiles& input : nodes_[i].inputs()) {
                std::ranges::copy(input.opened(), std::inserter(files, files.end()));
                std::ranges::copy(input.missing(), std::back_inserter(report.files_missing));
            }
            if (plan_.nodes[i].declaration) {
                report.nodes.push_back(std::move(nodes_[i].report()));
            }
            if (read_[i]) {
                input_numbers[i] = report.inputs.size();
                report.inputs.push_back(std::move(*read_[i]));
            }
            if (written_[i] && report.error.empty()) {
                SceneReport& output = report.outputs.emplace_back(std::move(*written_[i]));
                for (const size_t source : sources_of(i)) {
                    output.sources.push_back(input_numbers[source]);
                }
            }
        }
        report.files_read.assign(files.begin(), files.end());
    }

    const Plan& plan_;
    RunOptions options_;
    std::stop_source stop_;
    std::exception_ptr failure_;
    OutputFiles outputs_;
    std::deque<ActiveNode> nodes_;
    std::vector<Job> jobs_;
    std::vector<std::optional<SceneReport>> read_;
    std::vector<std::optional<SceneReport>> written_;
    std::vector<std::string> input_names_; ///< by node; empty for one that has no input path
    std::vector<Origins> origins_;         ///< of each node's result, if that has several sources
    Scene result_;
    std::mutex mutex_;
    std::atomic<double> done_ = 0;
};

} // namespace

RunResult run_plan(const Plan& plan, RunOptions options) {
    return Executor(plan, std::move(options)).run();
}

} // namespace scenepress
