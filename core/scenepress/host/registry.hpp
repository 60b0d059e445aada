#pragma once

#include "scenepress/scene/types.hpp"

#include <filesystem>
#include <mutex>
#include <vector>

namespace scenepress {

/// The nodes, readers and accessor types that plugins have registered. It starts with the built-in types, and
/// must outlive every scene made with it. Plugins stay loaded until the process ends. Load first; then use
/// from any thread.
class Registry {
public:
    Registry();
    Registry(const Registry&) = delete;
    Registry& operator=(const Registry&) = delete;

    /// Loads a plugin file, or each one in a folder. Those in the folder's `readers` subfolder are loaded
    /// only when a file needs a reader. A file that is already loaded is skipped.
    void load(const std::filesystem::path& file_or_folder);

    /// Adds a plugin that is linked into the program. `origin` stands for its file in messages.
    void add(const sp_plugin& plugin, const std::filesystem::path& origin);

    struct Node {
        sp_node declaration;
        std::filesystem::path file;
    };

    const TypeRegistry& types() const { return types_; }
    const std::map<std::string, Node, std::less<>>& nodes() const { return nodes_; }

    /// The reader for a lower-case extension without its dot, or null.
    const sp_reader* find_reader(std::string_view extension) const;

    /// The plugin files loaded so far.
    std::vector<std::filesystem::path> files() const;

private:
    friend struct ::sp_registrar;

    struct Reader {
        sp_reader declaration;
        std::filesystem::path file;
    };

    void load_file(const std::filesystem::path& file, Registry* target) const;

    TypeRegistry types_;
    std::map<std::string, Node, std::less<>> nodes_;
    std::map<std::string, std::filesystem::path, std::less<>> type_files_;
    // Readers arrive while others use the registry.
    mutable std::mutex mutex_;
    mutable std::map<std::string, Reader, std::less<>> readers_;
    mutable std::vector<std::filesystem::path> reader_folders_;
    mutable std::vector<std::filesystem::path> files_;
};

/// The root of the install or build tree that the running program is in.
std::filesystem::path install_root();

/// The install's plugin folder, then the entries of SCENEPRESS_PLUGIN_PATH.
std::vector<std::filesystem::path> default_plugin_paths();

} // namespace scenepress
