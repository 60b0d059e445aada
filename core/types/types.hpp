// The built-in accessor types. They have no `glsl`, which `plugin` adds for the host.
#pragma once

#include <scenepress/abi_types.h>

#include <array>

namespace sp::types {

extern const sp_attribute_type plain_type, octahedral_type, diamond_type, half_type, fixed_type, grid_type,
    hierarchy_type;
extern const sp_cluster_type dgf_type, mixed_dgf_type, compact_type, meshlets_type;
extern const sp_storage_type packed_type, packed2_type;

inline constexpr std::array attribute_types{&plain_type, &octahedral_type, &diamond_type,  &half_type,
                                            &fixed_type, &grid_type,       &hierarchy_type};
inline constexpr std::array cluster_types{&dgf_type, &mixed_dgf_type, &compact_type, &meshlets_type};
inline constexpr std::array storage_types{&packed_type, &packed2_type};

} // namespace sp::types
