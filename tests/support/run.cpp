#include "support/run.hpp"

#include "scenepress/scene/document.hpp"
#include "support/files.hpp"

#include <sys/wait.h>

namespace scenepress::test {
namespace {

std::string shell_word(const std::string& word) {
    std::string result = " '";
    for (const char letter : word) {
        result += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return result + "'";
}

} // namespace

Outcome run_program(const std::vector<std::string>& words, const std::filesystem::path& folder) {
    const TempDir captured;
    std::string command = folder.empty() ? "" : "cd" + shell_word(folder) + " &&";
    for (const std::string& word : words) {
        command += shell_word(word);
    }
    command += " </dev/null >" + shell_word(captured / "out") + " 2>" + shell_word(captured / "err");
    const int status =
        std::system(command.c_str()); // NOLINT(bugprone-command-processor): every word is quoted
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(captured / "out"),
            read_text(captured / "err")};
}

Outcome run_cli(std::vector<std::string> arguments, const std::filesystem::path& folder) {
    arguments.insert(arguments.begin(), build_dir() / "bin" / "scenepress");
    return run_program(arguments, folder);
}

bool have_program(const std::vector<std::string>& words) {
    return required_in_ci(run_program(words).status == 0, words.front());
}

const Registry& built_registry() {
    static const auto registry = [] {
        auto loaded = std::make_unique<Registry>();
        loaded->load(build_dir() / "lib" / "scenepress");
        return loaded;
    }();
    return *registry;
}

RunResult run_yaml(std::string_view yaml, Scene scene, std::vector<std::string> settings) {
    const LoadOptions options{std::move(settings), true, source_dir() / "pipelines"};
    return run_plan(check_pipeline(parse_pipeline(yaml, "test.yaml", options), built_registry()),
                    {.scene = std::move(scene)});
}

Scene scene_of(const std::vector<Primitive>& primitives) {
    namespace json = boost::json;
    json::array meshes;
    json::array nodes;
    json::array roots;
    for (size_t i = 0; i < primitives.size(); ++i) {
        meshes.push_back(json::object{{"name", "mesh" + std::to_string(i)},
                                      {"primitives", json::array(1, json::object())}});
        nodes.push_back(json::object{{"mesh", i}});
        roots.emplace_back(i);
    }
    Scene scene(std::make_shared<const Document>(
        json::object{{"asset", json::object{{"version", "2.0"}}},
                     {"scene", 0},
                     {"scenes", json::array(1, json::object{{"nodes", roots}})},
                     {"nodes", nodes},
                     {"meshes", meshes}}));
    for (size_t i = 0; i < primitives.size(); ++i) {
        scene.primitives[i] = std::make_shared<const Primitive>(primitives[i]);
    }
    return scene;
}

} // namespace scenepress::test
