#include "scenepress/host/registry.hpp"

#include "scenepress/host/format_plugins.hpp"
#include "scenepress/host/handles.hpp"
#include "scenepress/host/pool.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/scene/error.hpp"
#include "scenepress/scene/status.hpp"
#include "types/plugin/builtin.hpp"

#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

#include <cstdlib>
#include <list>
#include <sstream>

namespace fs = std::filesystem;

namespace scenepress {

namespace {

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) {
        if (!part.empty()) {
            parts.push_back(part);
        }
    }
    return parts;
}

const sp_plugin& open_plugin(const fs::path& file) {
    try {
        // Never unloaded: threads and exceptions may still run a plugin's code.
        static auto& libraries = *new std::list<boost::dll::shared_library>;
        static std::mutex mutex;
        const std::lock_guard lock(mutex);
        const auto& library = libraries.emplace_back(file, boost::dll::load_mode::rtld_now);
        if (!library.has("scenepress_plugin")) {
            throw Error("not a plugin: it has no symbol `scenepress_plugin`");
        }
        return library.get<const sp_plugin>("scenepress_plugin");
    } catch (const std::system_error& error) {
        throw Error(std::string("cannot be loaded: ") + error.what());
    }
}

void start_plugin(const sp_plugin& plugin, sp_registrar registrar) {
    if (plugin.abi_version != SP_ABI_VERSION) {
        throw Error("built for plugin ABI version " + std::to_string(plugin.abi_version) +
                    ", but this scenepress has version " + std::to_string(SP_ABI_VERSION) +
                    "; rebuild the plugin");
    }
    if (plugin.struct_size < offsetof(sp_plugin, init) + sizeof(plugin.init) || !plugin.init) {
        throw Error("its `scenepress_plugin` is incomplete");
    }
    check(plugin.init(&host_table(), &registrar));
}

[[noreturn]] void refuse_duplicate(const std::string& what, const fs::path& earlier) {
    throw Error(what + " is already provided by " + to_text(earlier));
}

[[noreturn]] void refuse_late_registration() {
    throw Error(
        "a plugin in a `readers` folder may register only readers, and one in `codecs` no node or type");
}

bool is_complete(const sp_attribute_type& type) {
    return type.layout && type.decode;
}

bool is_complete(const sp_cluster_type& type) {
    return type.layout && type.validate && type.header && type.decode;
}

bool is_complete(const sp_storage_type& type) {
    return type.read != nullptr;
}

} // namespace

Registry::Registry(const fs::path& codec_folder)
    : formats_(std::make_unique<FormatPlugins>(mutex_,
                                               [this](const fs::path& file) { load_file(file, nullptr); })) {
    types_.codecs = formats_.get();
    formats_->add_folder(codec_folder);
    start_pool();
    add(sp::types::builtin(), "scenepress itself");
}

Registry::~Registry() = default;

void Registry::add(const sp_plugin& plugin, const fs::path& origin) {
    located([&] { return to_text(origin); }, [&] { start_plugin(plugin, {*this, this, origin}); });
}

void Registry::load(const fs::path& file_or_folder) {
    if (!fs::is_directory(file_or_folder)) {
        load_file(file_or_folder, this);
        return;
    }
    for (const fs::path& file : plugins_in(file_or_folder)) {
        load_file(file, this);
    }
    if (fs::is_directory(file_or_folder / "readers")) {
        reader_folders_.push_back(file_or_folder / "readers");
    }
    formats_->add_folder(file_or_folder / "codecs");
}

void Registry::load_file(const fs::path& given, Registry* target) const {
    located([&] { return to_text(given); },
            [&] {
                std::error_code missing;
                const fs::path file = fs::canonical(given, missing);
                if (missing) {
                    throw Error("no such plugin file or folder");
                }
                if (std::ranges::find(files_, file) == files_.end()) {
                    start_plugin(open_plugin(file), {*this, target, file});
                    files_.push_back(file);
                }
            });
}

const sp_reader* Registry::find_reader(std::string_view extension) const {
    const std::lock_guard lock(mutex_);
    while (!readers_.contains(extension) && !reader_folders_.empty()) {
        for (const fs::path& file : plugins_in(reader_folders_.back())) {
            load_file(file, nullptr);
        }
        reader_folders_.pop_back();
    }
    const auto found = readers_.find(extension);
    return found == readers_.end() ? nullptr : &found->second.declaration;
}

std::vector<fs::path> Registry::files() const {
    const std::lock_guard lock(mutex_);
    return files_;
}

std::vector<fs::path> plugins_in(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const fs::path extension = entry.path().extension();
        if (extension == ".so" || extension == boost::dll::shared_library::suffix()) {
            files.push_back(entry.path());
        }
    }
    std::ranges::sort(files);
    return files;
}

fs::path install_root() {
    return boost::dll::program_location().parent_path().parent_path();
}

std::vector<fs::path> default_plugin_paths() {
    std::vector<fs::path> paths;
    if (const fs::path installed = install_root() / "lib" / "scenepress"; fs::is_directory(installed)) {
        paths.push_back(installed);
    }
    if (const char* list = std::getenv("SCENEPRESS_PLUGIN_PATH")) {
        for (const std::string& entry : split(list, fs::path::preferred_separator == '/' ? ':' : ';')) {
            paths.emplace_back(entry);
        }
    }
    return paths;
}

} // namespace scenepress

using namespace scenepress;

void sp_registrar::add(const sp_node& node) const {
    if (!writable) {
        refuse_late_registration();
    }
    if (!node.name || (node.run_primitive == nullptr) == (node.run_scene == nullptr)) {
        throw Error("a node needs a name and either run_primitive or run_scene");
    }
    sp_node declaration = node;
    for (const char** text :
         {&declaration.doc, &declaration.needs, &declaration.forbids, &declaration.produces}) {
        *text = *text ? *text : "";
    }
    const auto [entry, added] = writable->nodes_.emplace(node.name, Registry::Node{declaration, file});
    if (!added) {
        refuse_duplicate("the node `" + entry->first + "`", entry->second.file);
    }
}

void sp_registrar::add(const sp_reader& reader) const {
    if (!reader.name || !reader.extensions || !reader.read) {
        throw Error("a reader needs a name, extensions and a read function");
    }
    for (const std::string& extension : split(reader.extensions, ',')) {
        const auto [entry, added] = registry.readers_.emplace(extension, Registry::Reader{reader, file});
        // Readers that load on demand are the fallback: one that the user loaded outranks them.
        if (!added && writable && entry->second.file != file) {
            refuse_duplicate("a reader for ." + extension, entry->second.file);
        }
    }
}

void sp_registrar::add(const AccessorType& type) const {
    if (!writable) {
        refuse_late_registration();
    }
    const char* id = std::visit([](const auto& kind) { return is_complete(kind) ? kind.id : nullptr; }, type);
    if (!id) {
        throw Error("an accessor type lacks its id or one of its functions");
    }
    const auto [entry, added] = writable->type_files_.emplace(id, file);
    if (!added) {
        refuse_duplicate("the accessor type `" + entry->first + "`", entry->second);
    }
    writable->types_.add(type);
}
