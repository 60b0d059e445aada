#include "builtin.hpp"

#include "../types.hpp"

#include <scenepress/sdk.hpp>

#include <map>

namespace sp::types {

void add_supercompress(Plugin& plugin);

namespace {

constexpr char compact_source[] = {
#include "compact.glsl.inc"
};
constexpr char dgf_source[] = {
#include "dgf.glsl.inc"
};
constexpr char diamond_source[] = {
#include "diamond.glsl.inc"
};
constexpr char fixed_source[] = {
#include "fixed.glsl.inc"
};
constexpr char grid_source[] = {
#include "grid.glsl.inc"
};
constexpr char half_source[] = {
#include "half.glsl.inc"
};
constexpr char hierarchy_source[] = {
#include "hierarchy.glsl.inc"
};
constexpr char meshlets_source[] = {
#include "meshlets.glsl.inc"
};
constexpr char octahedral_source[] = {
#include "octahedral.glsl.inc"
};
constexpr char packed_source[] = {
#include "packed.glsl.inc"
};
constexpr char packed2_source[] = {
#include "packed2.glsl.inc"
};
constexpr char plain_source[] = {
#include "plain.glsl.inc"
};

void declare(Plugin& plugin) {
    const std::map<std::string_view, const char*> sources{{"sp_compact", compact_source},
                                                          {"sp_dgf", dgf_source},
                                                          {"sp_diamond", diamond_source},
                                                          {"sp_fixed", fixed_source},
                                                          {"sp_grid", grid_source},
                                                          {"sp_half", half_source},
                                                          {"sp_hierarchy", hierarchy_source},
                                                          {"sp_meshlets", meshlets_source},
                                                          {"sp_octahedral", octahedral_source},
                                                          {"sp_packed", packed_source},
                                                          {"sp_packed2", packed2_source},
                                                          {"sp_plain", plain_source}};
    const auto add_all = [&](const auto& types) {
        for (const auto* given : types) {
            auto type = *given;
            type.glsl = sources.at(type.glsl_name);
            plugin.add(type);
        }
    };
    add_all(attribute_types);
    add_all(cluster_types);
    add_all(storage_types);
    add_supercompress(plugin);
}

} // namespace

const sp_plugin& builtin() {
    static constexpr sp_plugin plugin = entry<declare>();
    return plugin;
}

} // namespace sp::types
