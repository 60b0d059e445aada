#pragma once

#include "channels.hpp"

namespace verify {

struct Measure {
    std::string attribute;
    const char* unit = "";
    double error = 0;
    double bound = 0;
    bool passed = true;
};

struct Comparison {
    std::vector<Measure> measures;
    size_t triangles = 0; ///< in the reference
    size_t missing = 0;
    size_t extra = 0;
    std::vector<std::string> faults; ///< other than errors past their bounds
};

Comparison compare(const sp::PrimitiveView& value, const sp::PrimitiveView& original, const Limits& limits);

} // namespace verify
