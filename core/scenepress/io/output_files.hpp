#pragma once

#include <filesystem>
#include <mutex>
#include <span>
#include <vector>

namespace scenepress {

/// The files of one run. They are written under temporary names, and appear only at `commit`; without it they
/// are removed. Safe from any thread.
class OutputFiles {
public:
    OutputFiles() = default;
    ~OutputFiles();
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;

    /// Records files that the run has read, which no side file of an output may replace.
    void protect(std::span<const std::filesystem::path> inputs);

    /// Writes `pieces` one after another. Throws if the run has already written `path`.
    void write(const std::filesystem::path& path, std::span<const std::span<const std::byte>> pieces);

    /// Returns the files' names, in the order in which they appeared.
    std::vector<std::filesystem::path> commit();

private:
    struct Staged {
        std::filesystem::path temporary;
        std::filesystem::path target;
    };

    std::mutex mutex_;
    std::vector<Staged> staged_;
    std::vector<std::filesystem::path> protected_;
};

} // namespace scenepress
