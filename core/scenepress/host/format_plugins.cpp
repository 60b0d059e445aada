#include "scenepress/host/format_plugins.hpp"

#include "scenepress/host/handles.hpp"
#include "scenepress/io/utf8.hpp"

#include <ranges>

namespace scenepress {
namespace {

namespace fs = std::filesystem;

template <class Table, class Kind>
void enter(Table& table, const sp_registrar& registrar, const char* kind, const std::string& name,
           Kind value) {
    const auto [entry, is_new] = table.insert({name, {std::move(value), registrar.file}});
    if (!is_new && registrar.writable) {
        throw Error(kind + (" `" + name) + "` is already provided by " + to_text(entry->second.file));
    }
}

} // namespace

void FormatPlugins::add(const sp_registrar& registrar, gltf::Codec codec) const {
    const std::string id = codec.id;
    if (!codec.decode && !codec.rebuild) {
        const auto earlier = codecs_.find(id);
        if (earlier == codecs_.end() || earlier->second.value.encode) {
            throw Error("a codec needs an id and a decode function");
        }
        earlier->second.value.encode = std::move(codec.encode);
        earlier->second.value.encode_bytes = std::move(codec.encode_bytes);
        return;
    }
    enter(codecs_, registrar, "the codec", id, std::move(codec));
}

void FormatPlugins::add(const sp_registrar& registrar, const std::string& name,
                        gltf::Extension extension) const {
    enter(extensions_, registrar, "the extension", name, std::move(extension));
}

void FormatPlugins::add(const sp_registrar& registrar, gltf::Dialect dialect) const {
    const std::string name = dialect.name;
    enter(dialects_, registrar, "the dialect", name, std::move(dialect));
}

void FormatPlugins::add(const sp_registrar& registrar, const sp_writer& writer) const {
    for (const auto extension : std::views::split(std::string_view(writer.extensions), ',')) {
        enter(writers_, registrar, "a writer for", "." + std::string(extension.begin(), extension.end()),
              writer);
    }
}

bool FormatPlugins::load_next() const {
    for (; files_.empty() && !folders_.empty(); folders_.pop_back()) {
        if (std::error_code unreadable; fs::is_directory(folders_.back(), unreadable)) {
            std::ranges::copy(plugins_in(folders_.back()), std::back_inserter(files_));
        }
    }
    if (files_.empty()) {
        return false;
    }
    load_(files_.front()); // one that fails stays, so that each search gets the same error
    files_.pop_front();
    return true;
}

template <class Kind>
const Kind* FormatPlugins::find(const Table<Kind>& table, std::string_view name) const {
    const std::scoped_lock lock(mutex_);
    while (!table.contains(name)) {
        if (!load_next()) {
            return nullptr;
        }
    }
    return &table.find(name)->second.value;
}

const gltf::Codec* FormatPlugins::find_codec(std::string_view id) const {
    return find(codecs_, id);
}

const gltf::Extension* FormatPlugins::find_extension(std::string_view name) const {
    return find(extensions_, name);
}

const gltf::Dialect* FormatPlugins::find_dialect(std::string_view name) const {
    return find(dialects_, name);
}

const sp_writer* FormatPlugins::find_writer(const fs::path& path) const {
    return path.has_extension() ? find(writers_, lower_case(to_text(path.extension()))) : nullptr;
}

std::string FormatPlugins::choices(std::string_view list, std::string_view wanted) const {
    const auto names = [&](std::string all, const auto& table, const auto& can_write) {
        if (wanted != all) {
            find(table, wanted);
        }
        const std::scoped_lock lock(mutex_);
        for (const auto& [name, entry] : table) {
            all += can_write(entry.value) ? "," + name : "";
        }
        return all;
    };
    if (list == SP_DIALECT_CHOICES) {
        return names(SP_OWN_DIALECT, dialects_, [](const gltf::Dialect&) { return true; });
    }
    if (list == SP_CODEC_CHOICES) {
        return names(SP_NO_CODEC, codecs_, [](const gltf::Codec& codec) { return codec.encode != nullptr; });
    }
    return {};
}

} // namespace scenepress
