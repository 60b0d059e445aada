#include "faults.hpp"
#include "types.hpp"

#include <scenepress/types/packed_reader.hpp>

namespace sp::types {

namespace {

sp_status read_table(const sp_params*, sp_bytes bytes, const sp_cluster* cluster, const sp_layout* layout,
                     uint32_t* cursor, uint32_t (*fields)[4]) {
    const char* fault = packed::read_table(bytes, *cluster, *layout, *cursor, fields);
    return fault ? fail(fault) : SP_OK;
}

} // namespace

constinit const sp_storage_type packed2_type{sizeof(sp_storage_type), packed::type_id, nullptr, "sp_packed2",
                                             read_table};

} // namespace sp::types
