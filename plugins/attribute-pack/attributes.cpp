#include "attributes.hpp"

#include <scenepress/sdk/fields.hpp>
#include <scenepress/types/packed_writer.hpp>

namespace sp::packed {

namespace {

void gather(const Attribute& attribute, std::span<const uint32_t> elements, Fields& fields) {
    const sp_layout& layout = attribute.layout;
    fields.count = layout.field_count;
    fields.widths = glm::uvec4(0);
    for (uint32_t f = 0; f < layout.field_count; ++f) {
        const sp_field field = layout.fields[f];
        fields.widths[static_cast<int>(f)] = field.width;
        for (size_t v = 0; v < elements.size(); ++v) {
            read_field(attribute.elements, layout.stride, field, elements[v], 1, &fields.values[f][v]);
        }
    }
}

} // namespace

size_t room_for(std::span<const Attribute> attributes) {
    return max_record_size(attributes.size() * SP_MAX_FIELDS);
}

void write_record(std::span<const Attribute> attributes, const sp_cluster& cluster,
                  std::span<const uint32_t> elements, BitWriter& out, std::span<uint64_t> bits) {
    RecordWriter writer(cluster, out);
    Fields fields;
    for (size_t i = 0; i < attributes.size(); ++i) {
        gather(attributes[i], elements, fields);
        bits[i] += writer.add(fields);
    }
    out.pad_to_byte();
}

} // namespace sp::packed
