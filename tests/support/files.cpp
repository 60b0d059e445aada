#include "support/files.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace scenepress::test {

namespace fs = std::filesystem;

fs::path source_dir() {
    return SOURCE_DIR;
}

fs::path build_dir() {
    return BUILD_DIR;
}

fs::path data_dir() {
    const char* given = std::getenv("SCENEPRESS_TEST_DATA");
    return given ? fs::path(given) : source_dir().parent_path() / "shared";
}

bool required_in_ci(bool present, const std::string& what) {
    const char* ci = std::getenv("CI");
    if (!present && ci && std::string_view(ci) == "true") {
        ADD_FAILURE() << "CI needs " << what;
    }
    return present;
}

bool have_data() {
    return required_in_ci(fs::exists(data_dir() / "corpus"), "the test data in " + data_dir().string());
}

std::vector<fs::path> scenes_in(const fs::path& folder) {
    std::vector<fs::path> scenes;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().extension() == ".glb" || entry.path().extension() == ".gltf") {
            scenes.push_back(entry);
        }
    }
    std::ranges::sort(scenes);
    return scenes;
}

std::string read_text(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

TempDir::TempDir() {
    std::random_device random;
    do {
        path_ = fs::temp_directory_path() / ("scenepress-test-" + std::to_string(random()));
    } while (!fs::create_directory(path_));
}

TempDir::~TempDir() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TempDir::write(const fs::path& name, std::string_view content) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

} // namespace scenepress::test
