// Files that the process removes if it is asked to stop. Safe from any thread.
#pragma once

#include <filesystem>

namespace scenepress {

/// Makes an empty file named `.scenepress-*.tmp` in the folder of `target`, and that folder if it is missing.
std::filesystem::path create_temporary(const std::filesystem::path& target, std::error_code& error);

void remove_temporary(const std::filesystem::path& file);

/// Lets the file outlive the process.
void keep_temporary(const std::filesystem::path& file);

/// While one of these exists, a request to stop waits.
class Uninterrupted {
public:
    Uninterrupted();
    ~Uninterrupted();
    Uninterrupted(const Uninterrupted&) = delete;
    Uninterrupted& operator=(const Uninterrupted&) = delete;
};

/// For a program's `main`. Ctrl-C, SIGTERM and SIGHUP remove the temporary files before they end the process,
/// and a file past the size that `ulimit` allows becomes an error like a full disk.
void remove_temporaries_on_signals();

} // namespace scenepress
