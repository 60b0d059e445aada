// Speeds on one thread, in memory.
#include "meshlets.hpp"
#include "support/files.hpp"
#include "support/run.hpp"

#include <cmath>
#include <map>
#include <sstream>

namespace scenepress::bench {
namespace {

std::function<void()> yardstick(const Scene& welded) {
    return
        [meshes = triangles_of(welded), meshlets = Meshlets(3 * triangle_count(welded), 64, 124)]() mutable {
            for (const Triangles& mesh : meshes) {
                meshlets.build(mesh, 0);
            }
        };
}

std::string as_ply(const Triangles& mesh) {
    std::string text =
        "ply\nformat binary_little_endian 1.0\nelement vertex " + std::to_string(mesh.vertex_count()) +
        "\nproperty float x\nproperty float y\nproperty float z\nelement face " +
        std::to_string(mesh.indices.size() / 12) + "\nproperty list uchar int vertex_indices\nend_header\n";
    text += mesh.positions.text();
    for (size_t at = 0; at < mesh.indices.size(); at += 12) {
        text.append("\3").append(mesh.indices.text().substr(at, 12));
    }
    return text;
}

struct Baked {
    double blocks = 0;
    double seconds = 0;
};

/// The SDK's own count and timing of each primitive, which leave out its start and its reading.
Baked bake(const std::filesystem::path& tester, const Scene& welded, const std::string& packer) {
    const test::TempDir folder;
    Baked total;
    for (const Triangles& mesh : triangles_of(welded)) {
        if (mesh.indices.size() == 0) {
            continue;
        }
        spawn({tester, folder.write("mesh.ply", as_ply(mesh)), "--print-perf", "--skip-validation",
               "--user-data", "--target-bits", "16", "--discard-materials", "--packer", packer},
              folder / "log");
        const std::string log = test::read_text(folder / "log");
        const size_t phrase = log.find(" DGF blocks in ");
        std::istringstream words(log.substr(log.find_last_not_of("0123456789", phrase - 1) + 1));
        Baked baked;
        if (std::string word; phrase == std::string::npos ||
                              !(words >> baked.blocks >> word >> word >> word >> baked.seconds)) {
            throw Error(tester.string() + " printed no timing: " + log);
        }
        total = {total.blocks + baked.blocks, total.seconds + baked.seconds};
    }
    return total;
}

} // namespace

void speed(const Options& options) {
    const auto limit = limit_threads(1);
    tabulate("Nanoseconds per triangle on one thread", options, [&](const Scene& scene) {
        const double per_triangle = 1e9 / static_cast<double>(triangle_count(scene));
        RunResult result;
        std::map<std::string, double> node_seconds;
        const auto compress = [&] {
            result = test::run_yaml("nodes: [{use: default.yaml}]", scene);
            for (const NodeReport& node : result.report.nodes) {
                double& best = node_seconds.try_emplace(node.use, INFINITY).first->second;
                best = std::min(best, node.seconds);
            }
        };
        const std::vector<double> seconds =
            fastest(options.repeats, {yardstick(through("{use: weld}", scene)), compress});

        Table::Row row{{"yardstick", seconds[0] * per_triangle}};
        for (const NodeReport& node : result.report.nodes) {
            row.emplace_back(node.use, node_seconds[node.use] * per_triangle);
        }
        row.insert(row.end(), {{"all", seconds[1] * per_triangle},
                               {"yardstick / dgf", seconds[0] / node_seconds["dgf"]}});
        return row;
    });
}

void encoders(const Options& options) {
    const auto limit = limit_threads(1);
    tabulate("DGF at 16 bits: bytes per triangle, and speed over the yardstick's", options,
             [&](const Scene& scene) {
                 const Scene welded = through("{use: weld}", scene);
                 Scene normal;
                 Scene dense;
                 const auto seconds = fastest(
                     options.repeats, {yardstick(welded), [&] { normal = through("{use: dgf}", welded); },
                                       [&] { dense = through("{use: dgf, with: {effort: max}}", welded); }});
                 Table::Row row{{"normal", block_bytes_per_triangle(normal)},
                                {"speed", seconds[0] / seconds[1]},
                                {"max", block_bytes_per_triangle(dense)},
                                {"speed", seconds[0] / seconds[2]}};
                 if (!options.dgf_tester.empty()) {
                     for (const std::string packer : {"SAH", "HPG24"}) {
                         const Baked baked = bake(options.dgf_tester, welded, packer);
                         row.emplace_back(packer,
                                          128 * baked.blocks / static_cast<double>(triangle_count(normal)));
                         row.emplace_back("speed", seconds[0] / baked.seconds);
                     }
                 }
                 return row;
             });
}

} // namespace scenepress::bench
