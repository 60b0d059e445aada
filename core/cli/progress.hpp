#pragma once

#include <functional>

namespace scenepress::cli {

/// A bar on standard error that appears once a run has taken a moment, and is wiped when the last copy of the
/// function is gone. Empty unless standard error is a terminal.
std::function<void(double)> progress_bar();

} // namespace scenepress::cli
