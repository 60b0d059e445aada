#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace scale {

struct Cost {
    double seconds = 0;
    double cpu_seconds = 0;
    uint64_t peak_bytes = 0; ///< of memory that no file backs, sampled every millisecond
};

/// Runs build/bin/scenepress, and discards its standard output. Throws if it fails.
Cost measure_cli(std::vector<std::string> words);

} // namespace scale
