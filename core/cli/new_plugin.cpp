#include "scenepress/io/input_files.hpp"
#include "scenepress/io/utf8.hpp"
#include "setup.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <iostream>

namespace scenepress::cli {
namespace {

namespace fs = std::filesystem;

/// The folder's name, reduced to what is safe in CMake, YAML and C++ text.
std::string plugin_name(const fs::path& folder) {
    const fs::path full = real_path(folder);
    std::string name;
    for (const char c : lower_case(to_text((full.has_filename() ? full : full.parent_path()).filename()))) {
        if ((c >= 'a' && c <= 'z') || (!name.empty() && ((c >= '0' && c <= '9') || c == '_'))) {
            name += c;
        } else if (!name.empty() && name.back() != '-') {
            name += '-';
        }
    }
    if (name.empty()) {
        throw Error(to_text(folder) +
                    ": the folder gives the plugin its name, which needs a letter from a to z");
    }
    return name.substr(0, name.find_last_not_of('-') + 1);
}

} // namespace

int new_plugin(const Arguments& arguments) {
    const fs::path folder = to_path(arguments.name);
    if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
        throw Error(arguments.name + ": exists, and is not an empty folder");
    }
    const std::string name = plugin_name(folder);
    Registry registry;
    load_plugins(registry, arguments);
    if (const auto taken = registry.nodes().find(name); taken != registry.nodes().end()) {
        throw Error(arguments.name + ": " + to_text(taken->second.file) + " already has a node `" + name +
                    "`");
    }

    OutputFiles files;
    for (const auto& entry : fs::directory_iterator(install_root() / "share" / "scenepress" / "template")) {
        std::string text(map_file(entry.path()).text());
        boost::algorithm::replace_all(text, "plugin-name", name);
        write_text(files, folder / entry.path().filename(), text);
    }
    files.commit();
    std::cout << "Wrote the plugin `" << name << "`. To build and test it, run these in " << arguments.name
              << ":\n\n"
              << "  cmake -B build -DCMAKE_PREFIX_PATH=\"" << to_text(install_root()) << "\"\n"
              << "  cmake --build build\n  ctest --test-dir build\n";
    return 0;
}

} // namespace scenepress::cli
