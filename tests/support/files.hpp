#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace scenepress::test {

std::filesystem::path source_dir();
std::filesystem::path build_dir();

/// The folder of real scenes and reference vectors: SCENEPRESS_TEST_DATA, or ../shared.
std::filesystem::path data_dir();

/// Returns `present`, and fails the test if it is false when CI=true.
bool required_in_ci(bool present, const std::string& what);

/// Whether that folder exists. Its absence fails the test when CI=true.
bool have_data();

#define SKIP_WITHOUT_DATA()                                                                                  \
    if (!::scenepress::test::have_data())                                                                    \
    GTEST_SKIP() << "no test data in " << ::scenepress::test::data_dir()

/// The .gltf and .glb files in a folder and below it, sorted.
std::vector<std::filesystem::path> scenes_in(const std::filesystem::path& folder);

std::string read_text(const std::filesystem::path& path);

/// A new empty folder, removed with its contents at the end of the scope.
class TempDir {
public:
    TempDir();
    ~TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
    std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

} // namespace scenepress::test
