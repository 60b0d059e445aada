#include "faults.hpp"
#include "types.hpp"

#include <scenepress/types/packed.hpp>

namespace sp::types {

namespace {

using namespace glsl;

void read_column(const SpPackedRecord& record, const SpPackedField& field, const sp_cluster& cluster,
                 uint32_t mask, uint32_t* column) {
    uint64_t later_starts = uint64_t{record.island_starts.y} << 32 | record.island_starts.x;
    for (uint32_t v = 0, island = 0, count = cluster.header.vertex_count; v < count;
         ++v, later_starts >>= 1) {
        const uvec3 grid(cluster.grid[0][v], cluster.grid[1][v], cluster.grid[2][v]);
        column[v * 4] = sp_packed_value(record.data, field, v, island, grid) & mask;
        island += later_starts & 1;
    }
}

sp_status packed_read(const sp_params*, sp_bytes bytes, const sp_cluster* cluster, const sp_layout* layout,
                      uint32_t* cursor, uint32_t (*fields)[4]) {
    const uint32_t count = cluster->header.vertex_count;
    const uint32_t locator = cluster->header.locator;
    if (count == 0 || count > sp_packed_max_vertices) {
        return fail("packed attributes need clusters of 1 to 64 vertices");
    }
    if (bytes.size <= packed::tail_bytes + locator) {
        return fail("its packed attributes start past the end of their stream");
    }
    constexpr uint64_t longest_record = 1U << 31;
    const uint64_t end =
        std::min<uint64_t>((bytes.size - packed::tail_bytes - locator / 4 * 4) * 8, longest_record);
    const SpPackedRecord record = sp_packed_record(bytes.data, locator, count);
    if (fields) {
        std::memset(fields, 0, count * sizeof(*fields));
    }
    *cursor = std::max(*cursor, record.first_field);
    for (uint32_t f = 0; f < layout->field_count && *cursor <= end; ++f) {
        const uint32_t width = layout->fields[f].width;
        const SpPackedField field = sp_packed_field(record, *cursor, width, count);
        if (field.residue_width > width || field.step_width > width) {
            return fail("a packed field is wider than its type allows");
        }
        if (fields && field.end <= end) {
            read_column(record, field, *cluster, sp_mask(width), &fields[0][0] + f);
        }
        *cursor = field.end;
    }
    return *cursor <= end ? SP_OK : fail("its packed attributes run past the end of their stream");
}

} // namespace

constinit const sp_storage_type packed_type{sizeof(sp_storage_type), packed::first_type_id, nullptr,
                                            "sp_packed", packed_read};

} // namespace sp::types
