#include "scenepress/gltf/accessor_writer.hpp"

#include "scenepress/gltf/elements.hpp"
#include "scenepress/gltf/glb.hpp"
#include "scenepress/scene/parallel.hpp"
#include "scenepress/scene/sparse.hpp"

#include <array>

namespace scenepress::gltf {
namespace {

using Role = NewAccessor::Role;
using Storage = NewAccessor::Storage;

std::string identity(const NewAccessor& a) {
    const uint64_t numbers[] = {uint64_t(a.role),
                                uint64_t(a.storage),
                                a.format.component_type,
                                a.format.components,
                                a.format.normalized,
                                a.format.columns,
                                a.count,
                                a.convert_from,
                                a.needs_bounds,
                                reinterpret_cast<uintptr_t>(a.elements.identity().first),
                                a.bounds.min.size()};
    std::string key;
    for (const auto bytes :
         {std::as_bytes(std::span<const uint64_t>(numbers)), std::as_bytes(std::span(a.bounds.min)),
          std::as_bytes(std::span(a.bounds.max))}) {
        key.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
    return key + a.members;
}

uint32_t sparse_index_type(uint64_t count) {
    return sparse_index_size(count) == 2 ? SP_UINT16 : SP_UINT32;
}

void write_numbers(JsonText& out, std::string_view key, std::span<const double> numbers) {
    if (!numbers.empty()) {
        out.key(key).open('[');
        for (const double number : numbers) {
            out.real(number);
        }
        out.close(']');
    }
}

template <class T>
Bounds bounds_of_range(std::span<const T> values, size_t components) {
    constexpr size_t lanes = 144; // a multiple of every number of components, so that the loop vectorises
    std::array<T, lanes> min;
    std::array<T, lanes> max;
    min.fill(std::numeric_limits<T>::max());
    max.fill(std::numeric_limits<T>::lowest());
    const auto take = [&](size_t lane, T value) {
        min[lane] = value < min[lane] ? value : min[lane];
        max[lane] = value > max[lane] ? value : max[lane];
    };
    for (; values.size() >= lanes; values = values.subspan(lanes)) {
        for (size_t lane = 0; lane < lanes; ++lane) {
            take(lane, values[lane]);
        }
    }
    for (size_t lane = 0; lane < values.size(); ++lane) {
        take(lane, values[lane]);
    }
    for (size_t lane = lanes - 1; lane >= components; --lane) {
        min[lane - components] = std::min(min[lane - components], min[lane]);
        max[lane - components] = std::max(max[lane - components], max[lane]);
    }
    return {{min.begin(), min.begin() + components}, {max.begin(), max.begin() + components}};
}

} // namespace

Bounds bounds_of(const Buffer& elements, const sp_format& format) {
    if (const Sparse* sparse = elements.sparse()) {
        std::vector<std::byte> values(sparse->values.bytes().begin(), sparse->values.bytes().end());
        values.resize(
            std::min(values.size() + sparse->stride, elements.size())); // with a zero, if it has any
        return bounds_of(Buffer::copy_of(values), format);
    }
    const size_t count = elements.size() / element_size(format);
    std::vector<Bounds> parts(count / elements_per_task + 1);
    parallel_each(parts.size(), [&](size_t part) {
        parts[part] = with_component(format.component_type, [&](auto zero) {
            const size_t first = part * elements_per_task;
            const size_t size = std::min(elements_per_task, count - first);
            return bounds_of_range(
                elements.as<decltype(zero)>().subspan(first * format.components, size * format.components),
                format.components);
        });
    });
    Bounds& whole = parts.front();
    for (const Bounds& part : parts) {
        for (size_t c = 0; c < format.components; ++c) {
            whole.min[c] = std::min(whole.min[c], part.min[c]);
            whole.max[c] = std::max(whole.max[c], part.max[c]);
        }
    }
    return std::move(whole);
}

size_t AccessorWriter::add(NewAccessor accessor) {
    const auto [known, is_new] = known_.try_emplace(identity(accessor), first_ + entries_.size());
    if (is_new) {
        entries_.push_back({std::move(accessor)});
    }
    return known->second;
}

void AccessorWriter::prepare() {
    parallel_for(entries_.size(), entries_.size() / 256 + 1, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            prepare(entries_[i]);
        }
    });
}

void AccessorWriter::prepare(Entry& entry) {
    NewAccessor& accessor = entry.accessor;
    if (accessor.needs_bounds && accessor.bounds.min.empty()) {
        accessor.bounds = bounds_of(accessor.elements, accessor.format);
    }
    if (accessor.storage == Storage::none) {
        return;
    }
    if (accessor.role == Role::indices || accessor.role == Role::blocks) {
        entry.stored = accessor.convert_from ? convert_indices(accessor.elements, accessor.convert_from,
                                                               accessor.format.component_type)
                                             : accessor.elements;
    } else if (const Sparse* sparse = accessor.elements.sparse()) {
        entry.sparse_indices = convert_indices(sparse->indices, SP_UINT32, sparse_index_type(accessor.count));
        entry.stored = spread(sparse->values, accessor.format, stored_size(accessor.format));
    } else if (accessor.storage == Storage::any) {
        entry.stride = round_up(stored_size(accessor.format), 4);
        entry.stored = spread(accessor.elements, accessor.format, entry.stride);
    }
}

void AccessorWriter::write_storage(const Entry& entry, JsonText& out, BufferWriter& buffer) {
    if (!entry.sparse_indices) {
        const Role role = entry.accessor.role;
        const ViewSettings settings{role == Role::blocks ? cluster_alignment : view_alignment,
                                    role == Role::indices ? index_target : vertex_target, entry.stride,
                                    entry.stride ? entry.stride : stored_size(entry.accessor.format)};
        out.key("bufferView").integer(buffer.add(entry.stored, settings));
        return;
    }
    const uint32_t type = sparse_index_type(entry.accessor.count);
    out.key("sparse").open('{').key("count").integer(entry.sparse_indices.size() / component_size({type}));
    out.key("indices")
        .open('{')
        .key("bufferView")
        .integer(buffer.add(entry.sparse_indices, {.element_size = component_size({type})}));
    out.key("componentType").integer(type).close('}');
    out.key("values")
        .open('{')
        .key("bufferView")
        .integer(buffer.add(entry.stored, {.element_size = stored_size(entry.accessor.format)}))
        .close('}')
        .close('}');
}

void AccessorWriter::write(JsonText& out, BufferWriter& buffer) const {
    for (const Entry& entry : entries_) {
        const NewAccessor& accessor = entry.accessor;
        out.open('{');
        if (entry.stored.size()) {
            write_storage(entry, out, buffer);
        }
        out.key("componentType").integer(accessor.format.component_type);
        if (accessor.format.normalized) {
            out.key("normalized").raw("true");
        }
        out.key("count").integer(accessor.count).key("type").string(type_name(accessor.format));
        write_numbers(out, "min", accessor.bounds.min);
        write_numbers(out, "max", accessor.bounds.max);
        if (!accessor.members.empty()) {
            out.raw(accessor.members);
        }
        out.close('}');
    }
}

} // namespace scenepress::gltf
