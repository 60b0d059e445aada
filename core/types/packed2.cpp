#include <scenepress/sdk.hpp>
#include <scenepress/types/packed_reader.hpp>

namespace sp::types {

namespace {

constexpr char packed2_source[] = {
#include "packed2.glsl.inc"
};

sp_status read_table(const sp_params*, sp_bytes bytes, const sp_cluster* cluster, const sp_layout* layout,
                     uint32_t* cursor, uint32_t (*fields)[4]) {
    const char* fault = packed::read_table(bytes, *cluster, *layout, *cursor, fields);
    return fault ? host->fail(fault) : SP_OK;
}

} // namespace

void add_packed2(Plugin& plugin) {
    plugin.add(
        sp_storage_type{sizeof(sp_storage_type), packed::type_id, packed2_source, "sp_packed2", read_table});
}

} // namespace sp::types
