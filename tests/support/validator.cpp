#include "support/validator.hpp"

#include "support/files.hpp"

#include <cstdlib>

namespace scenepress::test {

std::string validator_errors(const std::vector<std::filesystem::path>& files) {
    const auto quoted = [](const std::filesystem::path& path) { return " \"" + path.string() + '"'; };
    const TempDir dir;
    std::string command = "node" + quoted(source_dir() / "tests/support/validate_gltf.js");
    for (const auto& file : files) {
        command += quoted(file);
    }
    command += " >" + quoted(dir / "errors") + " 2>&1";
    const int status = std::system(command.c_str()); // NOLINT(bugprone-command-processor)
    return (status == 0 ? "" : "the validator did not run:\n") + read_text(dir / "errors");
}

} // namespace scenepress::test
