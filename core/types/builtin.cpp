#include "builtin.hpp"

#include <scenepress/sdk.hpp>

namespace sp::types {

void add_hierarchy(Plugin& plugin);
void add_plain(Plugin& plugin);
void add_dgf(Plugin& plugin);
void add_compact(Plugin& plugin);
void add_packed(Plugin& plugin);
void add_packed2(Plugin& plugin);
void add_meshlets(Plugin& plugin);
void add_normal_word(Plugin& plugin);
void add_uv(Plugin& plugin);
void add_supercompress(Plugin& plugin);

namespace {

void declare(Plugin& plugin) {
    add_plain(plugin);
    add_dgf(plugin);
    add_compact(plugin);
    add_packed(plugin);
    add_packed2(plugin);
    add_meshlets(plugin);
    add_normal_word(plugin);
    add_uv(plugin);
    add_supercompress(plugin);
    add_hierarchy(plugin);
}

} // namespace

const sp_plugin& builtin() {
    static constexpr sp_plugin plugin = entry<declare>();
    return plugin;
}

} // namespace sp::types
