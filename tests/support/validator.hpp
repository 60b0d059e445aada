#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace scenepress::test {

/// The errors that Khronos's validator finds, one a line. It is slow to start, so give it many files at once.
std::string validator_errors(const std::vector<std::filesystem::path>& files);

} // namespace scenepress::test
