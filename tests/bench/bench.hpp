// The benchmarks. Each prints one table; docs/benchmarks.md gives their methods.
#pragma once

#include <filesystem>
#include <vector>

namespace scenepress::bench {

struct Options {
    std::vector<std::filesystem::path> scenes;
    /// The peers' programs, where they are given.
    std::filesystem::path gltfpack;
    std::filesystem::path dgf_tester;
    size_t repeats = 3;
};

void sizes(const Options& options);
void curve(const Options& options);
void speed(const Options& options);
void encoders(const Options& options);
void culling(const Options& options);
void process(const Options& options);
void scaling(const Options& options);
void compact(const Options& options);
void decoding(const Options& options);

} // namespace scenepress::bench
