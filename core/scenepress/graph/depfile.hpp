#pragma once

#include "scenepress/graph/report.hpp"

namespace scenepress {

/// A Make rule for each run that succeeded: its exported scenes depend on every file that it read.
/// Targets are spelled as the run was given them, since a build engine compares them with its own.
std::string depfile_text(std::span<const Report> reports);

} // namespace scenepress
