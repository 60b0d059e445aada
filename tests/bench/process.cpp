// Whole runs of the program, from start to exit.
#include "scenes.hpp"
#include "support/files.hpp"
#include "support/hills.hpp"
#include "support/run.hpp"

#include <thread>

namespace scenepress::bench {
namespace {

std::function<void()> compress(const test::TempDir& folder, size_t threads) {
    return [&folder, threads] {
        spawn({install_root() / "bin" / "scenepress", "compress", folder / "float.glb", folder / "ours.glb",
               "--quiet", "--threads", std::to_string(threads)},
              folder / "log");
    };
}

} // namespace

void process(const Options& options) {
    const test::TempDir folder;
    std::vector<std::function<void()>> jobs{compress(folder, 2)};
    if (!options.gltfpack.empty()) {
        jobs.emplace_back([&] {
            spawn({options.gltfpack, "-i", folder / "float.glb", "-o", folder / "theirs.glb", "-cc", "-kv",
                   "-kn", "-km", "-vp", "16", "-vt", "14", "-vn", "10"},
                  folder / "log");
        });
    }
    const auto measure = [&](const Scene& scene, size_t repeats) {
        write_without_textures(scene, folder / "float.glb");
        const std::vector<double> seconds = fastest(repeats, jobs);
        Table::Row row{{"triangles", triangle_count(scene)}, {"ours", seconds[0] * 1e3}};
        if (seconds.size() > 1) {
            row.insert(row.end(), {{"gltfpack", seconds[1] * 1e3}, {"ratio", seconds[1] / seconds[0]}});
        }
        return row;
    };
    tabulate("Milliseconds to compress a float GLB on two threads", options, [&](const Scene& scene) {
        return triangle_count(scene) < 100'000 ? Table::Row() : measure(scene, options.repeats);
    });
    Table("The same for a tiny file")
        .add("hill", measure(test::scene_of({test::hill(4)}), 10 * options.repeats));
}

void scaling(const Options& options) {
    const test::TempDir folder;
    const Scene scene = test::scene_of({test::hill(2238)});
    write_without_textures(scene, folder / "float.glb");
    std::vector<std::function<void()>> jobs;
    for (size_t threads = 1; threads <= std::thread::hardware_concurrency(); threads *= 2) {
        jobs.push_back(compress(folder, threads));
    }
    const std::vector<double> seconds = fastest(options.repeats, jobs);
    Table table("Compressing one primitive of " + std::to_string(triangle_count(scene)) + " triangles");
    for (size_t i = 0; i < seconds.size(); ++i) {
        table.add("threads: " + std::to_string(1 << i),
                  {{"seconds", seconds[i]}, {"speed-up", seconds[0] / seconds[i]}});
    }
}

} // namespace scenepress::bench
