// Times one scene as a game would show it: from its file, at up to 60 frames a second, while its parts load.
#include "tour.hpp"

#include "scenepress/graph/stopwatch.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/scene/error.hpp"

#include <boost/json/serialize.hpp>

#include <cstdio>
#include <iostream>
#include <numeric>

namespace scenepress::view {
namespace {

constexpr std::chrono::microseconds frame_interval(16667);
/// Counting triangles costs time, so it is done in extra frames, at this many points of the path.
constexpr uint32_t counted_frames = 8;

class Flight {
public:
    /// The clock starts with the device open, before the file is.
    explicit Flight(const Arguments& arguments)
        : arguments_(arguments), session_(arguments), canvas_(session_.device.gpu(), arguments.size),
          commands_(session_.device.gpu().device, session_.device.gpu().queue_family),
          scene_(session_.load(arguments.files[0])), tour_(arguments, scene_),
          renderer_(scene_, session_.shaders, arguments.size, tour_.options()) {}

    boost::json::object run() {
        draw(0);
        const double first_picture = since_start_.seconds();
        std::vector<double> times;
        uint64_t drawn = 0;
        uint64_t resident = 0;
        uint32_t counts = 0;
        uint32_t short_frames = 0;
        for (uint32_t i = 0; i < arguments_.frames; ++i) {
            const auto next = std::chrono::steady_clock::now() + frame_interval;
            const double progress = static_cast<double>(i) / arguments_.frames;
            times.push_back(draw(progress));
            if ((i + 1) * counted_frames / arguments_.frames > counts) {
                draw(progress, true);
                drawn += renderer_.statistics().triangles;
                ++counts;
            }
            resident = std::max(resident, scene_.geometry_bytes());
            if (const auto streaming = scene_.streaming()) {
                short_frames += streaming->is_short ? 1 : 0;
                std::this_thread::sleep_until(next);
            }
        }
        if (!arguments_.output.empty()) {
            save_png(canvas_.read(), arguments_.output);
        }
        session_.check_messages();
        const StreamingStatistics streaming = scene_.streaming().value_or(StreamingStatistics{});
        std::vector<double> sorted = times;
        std::ranges::sort(sorted);
        return {{"device", session_.device.name()},
                {"triangles", scene_.triangle_count() * arguments_.copies},
                {"triangles_drawn", drawn / counts},
                {"first_picture_ms", first_picture * 1e3},
                {"median_ms", sorted[sorted.size() / 2]},
                {"worst_ms", sorted.back()},
                {"geometry_bytes", resident},
                {"loaded_bytes", streaming.loaded_bytes},
                {"evicted_bytes", streaming.evicted_bytes},
                {"short_frames", short_frames},
                {"frame_ms", boost::json::array(times.begin(), times.end())}};
    }

private:
    /// Returns the milliseconds from the start of recording to the end of the GPU's work.
    double draw(double progress, bool count = false) {
        const Stopwatch watch;
        VkCommandBuffer commands = commands_.begin();
        const std::vector<Animation>& animations = scene_.rig().animations();
        if (arguments_.camera && !animations.empty()) {
            scene_.set_pose(commands, {0, progress * animations[0].duration});
        }
        Frame frame = located([&] { return to_text(arguments_.files[0]); },
                              [&] { return tour_.frame_at(scene_, progress, canvas_); });
        frame.count_triangles = count;
        renderer_.record(commands, frame);
        scene_.stream(commands);
        barrier(commands);
        commands_.submit(scene_.gpu().queue);
        commands_.wait();
        check_complete(renderer_);
        return watch.seconds() * 1e3;
    }

    const Arguments& arguments_;
    Session session_;
    Canvas canvas_;
    Commands commands_;
    Stopwatch since_start_;
    GpuScene scene_;
    Tour tour_;
    Renderer renderer_;
};

void print_flight(const boost::json::value& report) {
    const auto number = [&](const char* key) { return report.at(key).to_number<double>(); };
    std::printf("%s\n\n", report.at("device").as_string().c_str());
    std::printf("Triangles      %.0f, of which a frame draws %.0f\n", number("triangles"),
                number("triangles_drawn"));
    std::printf("First picture  %.0f ms\n", number("first_picture_ms"));
    std::printf("Frames         %.2f ms at the median, %.2f at worst\n", number("median_ms"),
                number("worst_ms"));
    std::printf("Geometry       %.1f MB at most\n", number("geometry_bytes") / 1e6);
    std::printf("Streamed       %.1f MB in, %.1f out; the pool was too small in %.0f frames\n",
                number("loaded_bytes") / 1e6, number("evicted_bytes") / 1e6, number("short_frames"));
}

} // namespace

int flight(const Arguments& arguments) {
    const boost::json::value report = Flight(arguments).run();
    if (arguments.json) {
        std::cout << boost::json::serialize(report) << '\n';
    } else {
        print_flight(report);
    }
    return 0;
}

} // namespace scenepress::view
