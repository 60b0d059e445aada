// The commands of `scenepress`. Each returns its exit status, or throws an Error.
#pragma once

#include <string>
#include <vector>

namespace scenepress::cli {

/// The command line, in UTF-8. Each command reads its own part.
struct Arguments {
    std::string pipeline;
    std::vector<std::string> inputs;
    std::string output;
    std::vector<std::string> settings;
    std::vector<std::string> plugin_paths;
    size_t threads = 0;
    std::string report;
    std::string depfile;
    bool quiet = false;
    bool strict = false;
    bool json = false;
    /// Of a node, or a new plugin's folder.
    std::string name;
    std::string format;
};

int run(const Arguments& arguments);
int verify(const Arguments& arguments);
int inspect(const Arguments& arguments);
int check(const Arguments& arguments);
int nodes(const Arguments& arguments);
int graph(const Arguments& arguments);
int schema(const Arguments& arguments);
int shaders(const Arguments& arguments);
int new_plugin(const Arguments& arguments);

} // namespace scenepress::cli
