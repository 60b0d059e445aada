// The layers of docs/architecture.md, read from the symbols of what was built.
#include "support/files.hpp"
#include "support/run.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <set>
#include <sstream>

namespace scenepress::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

struct Symbols {
    Names defined; ///< without the inline ones, of which each user has a copy
    Names wanted;
};

Symbols symbols_of(const fs::path& file) {
    const Outcome listed = run_program({NM, "--portability", file});
    EXPECT_EQ(listed.status, 0) << listed.err;
    Symbols symbols;
    std::istringstream lines(listed.out);
    for (std::string line; std::getline(lines, line);) {
        std::string name;
        char kind = 0;
        std::istringstream(line) >> name >> kind;
        if (kind == 'U') {
            symbols.wanted.insert(name);
        } else if (std::string_view("TDBRtdbr").find(kind) != std::string_view::npos) {
            symbols.defined.insert(name);
        }
    }
    return symbols;
}

/// Other projects' libraries, each known by how its mangled symbols start.
Names foreign_libraries(const Names& wanted) {
    const std::multimap<std::string, std::string> prefixes{
        {"Assimp", "_ZN6Assimp"}, {"Assimp", "ai"},     {"Draco", "_ZN5draco"}, {"meshoptimizer", "meshopt_"},
        {"TBB", "_ZN3tbb"},       {"YAML", "_ZN4YAML"}, {"dl", "dlopen"},       {"Vulkan", "vk"},
        {"shaderc", "shaderc_"},  {"PNG", "png_"},      {"GLFW", "glfw"},       {"SDL", "SDL_"}};
    Names libraries;
    for (const auto& [library, prefix] : prefixes) {
        if (const auto first = wanted.lower_bound(prefix);
            first != wanted.end() && first->starts_with(prefix)) {
            libraries.insert(library);
        }
    }
    return libraries;
}

std::map<std::string, Symbols> built_libraries() {
    std::map<std::string, Symbols> libraries;
    std::ifstream list(LIBRARIES);
    for (std::string name, path; list >> name >> std::ws && std::getline(list, path);) {
        libraries[name] = symbols_of(path);
    }
    return libraries;
}

bool overlap(const Names& a, const Names& b) {
    return std::ranges::any_of(a, [&](const std::string& name) { return b.contains(name); });
}

TEST(Layers, UseWhatTheArchitectureSaysAndNoMore) {
    const std::map<std::string, Names> uses{
        {"decode", {}},
        {"types", {"decode"}},
        {"scene", {"decode"}},
        {"image", {"PNG"}},
        {"gltf", {"scene"}},
        {"host", {"scene", "gltf", "types", "TBB", "dl"}},
        {"core", {"scene", "gltf", "host", "YAML"}},
        {"gpu", {"scene", "Vulkan"}},
        {"gpu_compiler", {"shaderc"}},
        {"runtime", {"scene", "gltf", "image", "gpu", "Vulkan"}},
        {"cluster_encoder", {}},
        {"dgf_encoder", {"cluster_encoder"}},
        {"compact_encoder", {"cluster_encoder", "packed_encoder"}},
        {"packed_encoder", {}},
        {"bc7_encoder", {}},
    };
    const auto libraries = built_libraries();
    ASSERT_TRUE(libraries.contains("core"));
    for (const auto& [name, symbols] : libraries) {
        Names used = foreign_libraries(symbols.wanted);
        for (const auto& [other, others] : libraries) {
            if (other != name && overlap(symbols.wanted, others.defined)) {
                used.insert(other);
            }
        }
        EXPECT_EQ(used, uses.at(name)) << name;
    }
}

TEST(Layers, PluginsHoldNothingOfTheCore) {
    size_t plugins = 0;
    for (const auto& entry : fs::directory_iterator(build_dir() / "lib/scenepress")) {
        if (entry.path().extension() == ".so") {
            Symbols symbols = symbols_of(entry.path());
            symbols.defined.merge(symbols.wanted);
            EXPECT_THAT(symbols.defined,
                        testing::Not(testing::Contains(testing::StartsWith("_ZN10scenepress"))))
                << entry;
            ++plugins;
        }
    }
    EXPECT_GT(plugins, 10);
}

} // namespace
} // namespace scenepress::test
