// Generates scenes of any size, and times commands and nodes on them. docs/scale.md has the figures.
#include "process.hpp"
#include "scene_file.hpp"
#include "support/files.hpp"

#include <boost/json/parse.hpp>

#include <algorithm>
#include <format>
#include <iostream>

namespace {

using namespace scale;
using namespace scenepress::test;
namespace fs = std::filesystem;

/// The fastest of three runs.
Cost best_cost(const std::vector<std::string>& arguments) {
    Cost cost = measure_cli(arguments);
    for (int run = 1; run < 3; ++run) {
        cost = std::ranges::min(cost, measure_cli(arguments), {}, &Cost::seconds);
    }
    return cost;
}

void print_row(const std::string& name, const Cost& cost, size_t triangles, uint64_t input_bytes) {
    const double scale = 1e9 / static_cast<double>(triangles);
    const auto peak = static_cast<double>(cost.peak_bytes);
    std::cout
        << std::format(
               "  {:10} {:8.3f} s {:6.0f} ns a triangle ({:5.0f} of CPU) {:7.0f} MB, {:5.2f} of {:.0f}\n",
               name, cost.seconds, cost.seconds * scale, cost.cpu_seconds * scale, peak / 1e6,
               peak / static_cast<double>(input_bytes), static_cast<double>(input_bytes) / 1e6)
        << std::flush;
}

void time_commands(const Recipe& recipe) {
    const TempDir folder;
    const fs::path original = folder / "original.gltf";
    const fs::path compressed = folder / "compressed.gltf";
    uint64_t bytes = write_scene(original, recipe);
    bytes += fs::file_size(original);
    for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
             {"compress", original, compressed, "--quiet"},
             {"verify", original, compressed},
             {"inspect", compressed},
             {"decompress", compressed, folder / "plain.gltf", "--quiet"}}) {
        print_row(arguments[0], best_cost(arguments), recipe.triangles(), bytes);
    }
}

void time_nodes(const Recipe& recipe) {
    const TempDir folder;
    write_scene(folder / "in.gltf", recipe);
    measure_cli({"run", source_dir() / "tests/scale/every-node.yaml", "-i", folder / "in.gltf", "-o",
                 folder / "out.gltf", "--threads", "1", "--report", folder / "report.json", "--quiet"});
    const boost::json::value report = boost::json::parse(read_text(folder / "report.json"));
    std::multimap<double, std::string, std::greater<>> ranking;
    for (const boost::json::value& node : report.at("nodes").as_array()) {
        ranking.emplace(node.at("seconds").to_number<double>(), node.at("id").as_string());
    }
    for (const auto& [seconds, id] : ranking) {
        std::cout << std::format("  {:16} {:6.0f} ns a triangle\n", id,
                                 seconds * 1e9 / static_cast<double>(recipe.triangles()));
    }
}

int usage() {
    std::cerr << "usage: scenepress-scale commands|nodes TILES LAYOUT SHAPE...\n"
                 "       scenepress-scale FILE.gltf TILES LAYOUT SHAPE\n"
                 "A tile has 20,000 triangles, and a crate 12.\n"
                 "layouts: one (primitive), many, instances, chain\n"
                 "shapes:";
    for (const auto& [name, shape] : shapes()) {
        std::cerr << ' ' << name;
    }
    std::cerr << '\n';
    return 2;
}

int run(const std::vector<std::string>& words) {
    const std::map<std::string, void (*)(const Recipe&)> timings{{"commands", time_commands},
                                                                 {"nodes", time_nodes}};
    const std::map<std::string, Layout> layouts{{"one", Layout::one},
                                                {"many", Layout::many},
                                                {"instances", Layout::instances},
                                                {"chain", Layout::chain}};
    const auto is_shape = [](const std::string& name) { return shapes().contains(name); };
    const size_t tiles = words.size() < 4 ? 0 : std::strtoul(words[1].c_str(), nullptr, 10);
    if (tiles == 0 || !layouts.contains(words[2]) || !std::all_of(words.begin() + 3, words.end(), is_shape)) {
        return usage();
    }
    const auto recipe = [&](const std::string& shape) {
        return Recipe{shapes().at(shape), tiles, layouts.at(words[2])};
    };
    if (words[0].ends_with(".gltf") && words.size() == 4) {
        write_scene(words[0], recipe(words[3]));
        return 0;
    }
    if (!timings.contains(words[0])) {
        return usage();
    }
    for (auto shape = words.begin() + 3; shape != words.end(); ++shape) {
        std::cout << *shape << ", " << recipe(*shape).triangles() << " triangles\n";
        timings.at(words[0])(recipe(*shape));
    }
    return 0;
}

} // namespace

int main(int count, char** words) {
    try {
        return run({words + 1, words + count});
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
