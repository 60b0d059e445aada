#pragma once

#include "scenepress/scene/buffer.hpp"

#include <filesystem>
#include <mutex>
#include <set>
#include <vector>

namespace scenepress {

/// Maps a whole file. Throws an Error that names it.
Buffer map_file(const std::filesystem::path& path);

/// The absolute path with symbolic links followed. The file need not exist.
std::filesystem::path real_path(const std::filesystem::path& path);

/// An input and the files that it refers to. Safe from any thread.
class InputFiles {
public:
    /// References must lie under the input's folder, the working directory or `root`.
    explicit InputFiles(std::filesystem::path input, std::filesystem::path root = {});

    const std::filesystem::path& path() const { return input_; }
    Buffer open();
    /// `reference` is a path as the input spells it, relative to the input's folder. Either slash
    /// and any letter case will do.
    Buffer open(std::string_view reference);

    /// Every file opened so far, sorted.
    std::vector<std::filesystem::path> opened() const;

private:
    Buffer map_and_record(const std::filesystem::path& file);

    std::filesystem::path input_;
    std::filesystem::path root_;
    mutable std::mutex mutex_;
    std::set<std::filesystem::path> opened_;
};

} // namespace scenepress
