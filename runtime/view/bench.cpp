// Times a scene and its uncompressed forms along one camera path, with the same shading.
#include "baselines.hpp"
#include "tour.hpp"

#include "scenepress/gltf/gltf.hpp"
#include "scenepress/graph/stopwatch.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/runtime/canvas.hpp"
#include "scenepress/runtime/expansion.hpp"
#include "scenepress/runtime/timer.hpp"
#include "scenepress/scene/error.hpp"

#include <boost/json/serialize.hpp>

#include <cstdio>
#include <iostream>
#include <random>

namespace scenepress::view {
namespace {

/// Statistics and pictures are taken at this many points of the path.
constexpr uint32_t checkpoints = 4;
constexpr int repeats = 5;

template <class Measure>
double median_of(const Measure& measure) {
    std::array<double, repeats> values{};
    std::ranges::generate(values, measure);
    std::ranges::sort(values);
    return values[repeats / 2];
}

struct Result {
    std::string name;
    double gpu_ms = 0;
    double worst_gpu_ms = 0;
    double record_ms = 0;
    uint64_t kept = 0;
    uint64_t geometry_bytes = 0;
    std::vector<Image> pictures;
};

class Bench {
public:
    explicit Bench(const Arguments& arguments)
        : arguments_(arguments), session_(arguments), gpu_(session_.device.gpu()),
          canvas_(gpu_, arguments.size), timer_(gpu_) {
        if (!timer_.has_clock()) {
            throw Error(session_.device.name() + " has no clock to time frames with");
        }
        InputFiles files(arguments.files[0]);
        scene_ = read_gltf(files, session_.registry.types());
        const GpuScene scene = upload(scene_);
        if (scene.triangle_count() == 0) {
            throw Error(to_text(arguments.files[0]) + ": there are no triangles to time");
        }
        tour_.emplace(arguments, scene);
        triangles_ = scene.triangle_count() * arguments.copies;
    }

    boost::json::object run() {
        const Scene floats = as_floats(scene_, session_.registry);
        const Scene meshlets = as_meshlets(floats, session_.registry);
        std::vector<Result> results;
        results.push_back(fly("vertex pipeline", floats, {.occlusion = false}));
        results.push_back(fly("meshlets", meshlets, {.occlusion = false}));
        results.push_back(fly("meshlets, occlusion", meshlets, {}));
        results.push_back(fly("this file, no occlusion", scene_, {.occlusion = false}));
        results.push_back(fly("this file, no visibility", scene_, {}, {.min_clusters = UINT64_MAX}));
        results.push_back(fly("this file", scene_, {}));
        if (!arguments_.output.empty()) {
            save_png(comparison(results.front().pictures[0], results.back().pictures[0], arguments_.gain),
                     arguments_.output);
        }
        boost::json::array paths;
        for (const Result& result : results) {
            paths.push_back(describe(result, results.front()));
        }
        boost::json::object report{{"device", session_.device.name()},
                                   {"triangles", triangles_},
                                   {"paths", std::move(paths)},
                                   {"expansion_triangles_per_second", expansion_rate()},
                                   {"first_frame_ms", load_time(arguments_.files[0])},
                                   {"float_first_frame_ms", load_time(floats)}};
        session_.check_messages();
        return report;
    }

private:
    static boost::json::object describe(const Result& result, const Result& reference) {
        double least_psnr = 100;
        for (size_t i = 0; i < result.pictures.size(); ++i) {
            least_psnr = std::min(least_psnr, psnr(result.pictures[i], reference.pictures[i]));
        }
        return {{"name", result.name},
                {"gpu_ms", result.gpu_ms},
                {"worst_gpu_ms", result.worst_gpu_ms},
                {"record_ms", result.record_ms},
                {"triangles_kept", result.kept},
                {"geometry_bytes", result.geometry_bytes},
                {"psnr", least_psnr}};
    }

    GpuScene upload(const Scene& scene) { return {gpu_, session_.shaders, session_.registry.types(), scene}; }

    Frame frame_at(const GpuScene& scene, double progress) const {
        return tour_->frame_at(scene, progress, canvas_);
    }

    template <class Record>
    double time_on_gpu(const Record& record) {
        run_now(gpu_, [&](VkCommandBuffer commands) {
            timer_.start(commands);
            record(commands);
            timer_.stop(commands);
        });
        return timer_.milliseconds();
    }

    Result fly(const char* name, const Scene& source, const Culling& culling,
               const VisibilityPass& visibility = {}) {
        const GpuScene scene = upload(source);
        RenderOptions options = tour_->options();
        options.visibility = visibility;
        const Renderer renderer(scene, session_.shaders, arguments_.size, options);
        Result result{.name = name, .geometry_bytes = scene.geometry_bytes()};
        const uint32_t frames = arguments_.frames;
        // Each checkpoint follows a camera cut, and these frames warm the device up.
        for (uint32_t i = checkpoints; i-- > 0;) {
            Frame frame = frame_at(scene, static_cast<double>(i) / checkpoints);
            frame.culling = culling;
            canvas_.draw(renderer, frame);
            result.pictures.insert(result.pictures.begin(), canvas_.read());
            // The next frame still draws what the cut could not cull.
            canvas_.draw(renderer, frame);
            frame.count_triangles = true;
            canvas_.draw(renderer, frame);
            check_complete(renderer);
            result.kept += renderer.statistics().triangles;
        }
        result.kept /= checkpoints;
        for (uint32_t i = 0; i < frames; ++i) {
            Frame frame = frame_at(scene, static_cast<double>(i) / frames);
            frame.culling = culling;
            const double milliseconds = time_on_gpu([&](VkCommandBuffer commands) {
                const Stopwatch watch;
                renderer.record(commands, frame);
                result.record_ms += watch.seconds() * 1e3 / frames;
            });
            result.gpu_ms += milliseconds / frames;
            result.worst_gpu_ms = std::max(result.worst_gpu_ms, milliseconds);
        }
        return result;
    }

    double expansion_rate() {
        // Each copy has bytes of its own, so that they do not all come from the cache.
        std::vector<std::shared_ptr<const Primitive>> primitives;
        for (size_t i = 0; i < scene_.primitives.size() * arguments_.copies; ++i) {
            Primitive copy = *scene_.primitives[i % scene_.primitives.size()];
            for (Stream stream : std::vector(copy.streams())) {
                stream.buffer = stream.buffer ? Buffer::copy_of(stream.buffer.bytes()) : Buffer();
                copy.set(std::move(stream));
            }
            primitives.push_back(std::make_shared<Primitive>(std::move(copy)));
        }
        Uploader uploader(gpu_);
        const Geometry geometry = upload_geometry(uploader, primitives);
        const Expansion expansion(uploader, session_.shaders, geometry, primitives);
        uploader.finish();
        const double milliseconds = median_of(
            [&] { return time_on_gpu([&](VkCommandBuffer commands) { expansion.record(commands); }); });
        return static_cast<double>(triangle_count(scene_) * arguments_.copies) /
               std::max(milliseconds, 1e-6) * 1e3;
    }

    /// With the device already open, and the file and its shaders in their caches.
    double load_time(const std::filesystem::path& file) {
        return median_of([&] {
            const Stopwatch watch;
            const GpuScene scene(gpu_, session_.shaders, session_.registry.types(), file);
            const Renderer renderer(scene, session_.shaders, arguments_.size);
            canvas_.draw(renderer, frame_at(scene, 0));
            return watch.seconds() * 1e3;
        });
    }

    double load_time(const Scene& scene) {
        const auto file = std::filesystem::temp_directory_path() /
                          ("scenepress-" + std::to_string(std::random_device()()) + ".glb");
        const std::shared_ptr<void> remover(nullptr, [&](void*) {
            std::error_code ignored;
            std::filesystem::remove(file, ignored);
        });
        OutputFiles files;
        write_gltf(scene, file, files);
        files.commit();
        return load_time(file);
    }

    const Arguments& arguments_;
    Session session_;
    Gpu gpu_;
    Canvas canvas_;
    GpuTimer timer_;
    Scene scene_;
    uint64_t triangles_ = 0;
    std::optional<Tour> tour_;
};

void print(const boost::json::value& report) {
    const auto number = [](const boost::json::value& parent, const char* key) {
        return parent.at(key).to_number<double>();
    };
    std::printf("%s, %.0f triangles\n\n%-24s %8s %8s %9s %10s %11s %7s\n",
                report.at("device").as_string().c_str(), number(report, "triangles"), "", "GPU ms", "worst",
                "record ms", "kept", "geometry MB", "PSNR");
    for (const auto& path : report.at("paths").as_array()) {
        std::printf("%-24s %8.3f %8.3f %9.3f %10.0f %11.2f %7.1f\n", path.at("name").as_string().c_str(),
                    number(path, "gpu_ms"), number(path, "worst_gpu_ms"), number(path, "record_ms"),
                    number(path, "triangles_kept"), number(path, "geometry_bytes") / 1e6,
                    number(path, "psnr"));
    }
    std::printf("\nExpansion: %.3f G triangles/s\nFile to first frame: %.1f ms; the float GLB: %.1f ms\n",
                number(report, "expansion_triangles_per_second") / 1e9, number(report, "first_frame_ms"),
                number(report, "float_first_frame_ms"));
}

} // namespace

int bench(const Arguments& arguments) {
    const boost::json::value report = Bench(arguments).run();
    if (arguments.json) {
        std::cout << boost::json::serialize(report) << '\n';
    } else {
        print(report);
    }
    return 0;
}

} // namespace scenepress::view
