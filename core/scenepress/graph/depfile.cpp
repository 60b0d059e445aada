#include "scenepress/graph/depfile.hpp"

#include "scenepress/io/input_files.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/scene/error.hpp"

#include <set>

namespace scenepress {
namespace {

namespace fs = std::filesystem;

/// As GCC writes names, which Make, Ninja and CMake all read.
std::string escaped(const fs::path& path) {
    const std::string name = to_text(path.generic_u8string());
    const size_t drive = to_text(path.root_name()).size();
    std::string text = name.substr(0, drive);
    size_t backslashes = 0;
    for (const char letter : name.substr(drive)) {
        if (letter == '\n' || letter == '\r') {
            throw Error(name + ": a depfile cannot hold a name with a line break");
        }
        if (letter == ' ' || letter == '\t') {
            text.append(backslashes + 1, '\\');
        } else if (letter == '#' || letter == ':' || letter == '$') {
            text += letter == '$' ? '$' : '\\';
        }
        backslashes = letter == '\\' ? backslashes + 1 : 0;
        text += letter;
    }
    return text;
}

std::string rule(const Report& report) {
    std::string text;
    std::set<fs::path> targets;
    for (const SceneReport& output : report.outputs) {
        text.append(text.empty() ? "" : " ").append(escaped(output.path));
        targets.insert(real_path(output.path));
    }
    text += ":";
    for (const fs::path& file : report.files_read) {
        if (!targets.contains(real_path(file))) {
            text.append(" \\\n  ").append(escaped(fs::absolute(file)));
        }
    }
    return text + "\n";
}

} // namespace

std::string depfile_text(std::span<const Report> reports) {
    std::string text;
    for (const Report& report : reports) {
        text += report.outputs.empty() ? "" : rule(report);
    }
    return text;
}

} // namespace scenepress
