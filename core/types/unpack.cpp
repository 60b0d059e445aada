#include "unpack.hpp"

#include "formats.hpp"
#include "types.hpp"

#include <scenepress/sdk/fields.hpp>
#include <scenepress/types/dgf_reader.hpp>

#include <numeric>

namespace sp::types {
namespace {

constexpr size_t batch_size = SP_MAX_CLUSTER_VERTICES;
constexpr size_t elements_per_task = 1 << 14;
constexpr size_t indices_per_task = 1 << 18;

/// Calls `work` with an integer of so many bytes.
void with_index_type(uint32_t size, const auto& work) {
    size == 1 ? work(uint8_t{}) : size == 2 ? work(uint16_t{}) : work(uint32_t{});
}

/// Some vertices, which are decoded together.
struct Batch {
    size_t count = 0;
    size_t first_element = 0;
    const uint32_t* elements = nullptr;  ///< in place of the first, if they do not follow one another
    const sp_cluster* cluster = nullptr; ///< for its positions and packed attributes

    size_t element(size_t vertex) const { return elements ? elements[vertex] : first_element + vertex; }
};

/// Writes attributes, a batch at a time.
class VertexWriter {
public:
    VertexWriter(const Geometry& geometry, std::span<const VertexTarget> targets)
        : geometry_(geometry), targets_(targets) {}

    void write(const Batch& batch, size_t first) {
        batch_ = batch;
        next_packed_ = held_base_ = nullptr;
        for (const VertexTarget& target : targets_) {
            std::byte* to = target.data + first * target.stride;
            if (!target.stream->cluster) {
                write_attribute(target, to);
            } else {
                write_positions(target, to);
            }
        }
    }

private:
    void write_positions(const VertexTarget& target, std::byte* to) {
        const auto* positions = batch_.cluster->positions;
        constexpr size_t size = sizeof(positions[0]);
        if (target.format.component_type != SP_FLOAT || target.format.components != 3) {
            for (size_t v = 0; v < batch_.count; ++v) {
                std::memcpy(values_[v], positions[v], size);
            }
            store(target, 3, to);
        } else if (target.stride == size) {
            std::memcpy(to, positions, batch_.count * size);
        } else {
            for (size_t v = 0, count = batch_.count, stride = target.stride; v < count; ++v) {
                std::memcpy(to + v * stride, positions[v], size);
            }
        }
    }

    void write_attribute(const VertexTarget& target, std::byte* to) {
        const StreamView& stream = *target.stream;
        if (!target.is_copy()) {
            decode(stream);
            store(target, stream.layout.format.components, to);
        } else if (stream.layout.field_count > 0) {
            read(stream);
            store_fields(fields_, batch_.count, target.format, to, target.stride);
        } else {
            const size_t size = stream.layout.stride;
            for (size_t v = 0; v < batch_.count; ++v) {
                std::memcpy(to + v * target.stride, &stream.as<std::byte>()[batch_.element(v) * size], size);
            }
        }
    }

    void store(const VertexTarget& target, uint32_t components, std::byte* to) {
        for (uint32_t c = components; c < target.format.components; ++c) {
            for (size_t v = 0; v < batch_.count; ++v) {
                values_[v][c] = c == 3 ? 1.0F : 0.0F;
            }
        }
        store_values(values_, batch_.count, target.format, to, target.stride);
    }

    /// Fills `values_`.
    void decode(const StreamView& stream) {
        if (stream.base && stream.base != held_base_) {
            decode(*stream.base);
        }
        read(stream);
        stream.attribute->decode(&stream.params, fields_, stream.base ? bases_ : nullptr, batch_.count,
                                 values_);
        if (stream.is_base) {
            held_base_ = &stream;
            std::memcpy(bases_, values_, batch_.count * sizeof(values_[0]));
            for (uint32_t c = stream.layout.format.components; c < 4; ++c) {
                for (size_t v = 0; v < batch_.count; ++v) {
                    bases_[v][c] = 0;
                }
            }
        }
    }

    /// Fills `fields_`.
    void read(const StreamView& stream) {
        if (geometry_.packed()) {
            read_packed(stream);
        } else if (!batch_.elements) {
            read_fields(stream.as<std::byte>(), stream.layout, batch_.first_element, batch_.count, fields_);
        } else {
            for (size_t v = 0; v < batch_.count; ++v) {
                read_fields(stream.as<std::byte>(), stream.layout, batch_.elements[v], 1, &fields_[v]);
            }
        }
    }

    /// A record is read from its start, so going back means starting again.
    void read_packed(const StreamView& stream) {
        if (!next_packed_ || next_packed_ > &stream) {
            next_packed_ = geometry_.streams().data();
            cursor_ = 0;
        }
        for (; next_packed_ <= &stream; ++next_packed_) {
            if (next_packed_->attribute && !next_packed_->is_side()) {
                geometry_.read(*batch_.cluster, *next_packed_, cursor_,
                               next_packed_ == &stream ? fields_ : nullptr);
            }
        }
    }

    const Geometry& geometry_;
    std::span<const VertexTarget> targets_;
    Batch batch_;
    const StreamView* next_packed_ = nullptr; ///< the stream at the cursor
    uint32_t cursor_ = 0;
    const StreamView* held_base_ = nullptr; ///< the stream in `bases_`
    uint32_t fields_[batch_size][4];
    float values_[batch_size][4];
    float bases_[batch_size][4];
};

/// `room` is the number of indices from `to` on that this thread is going to write.
template <class Index>
void write_local_indices(const sp_cluster& cluster, uint32_t first_vertex, Index* __restrict to,
                         size_t room) {
    constexpr size_t chunk = 96; // most DGF blocks take one, so the branches are foreseen
    const auto* corners = reinterpret_cast<const uint8_t*>(cluster.triangles);
    const size_t count = 3 * cluster.header.triangle_count;
    const auto write = [&](size_t begin, size_t length) {
        for (size_t i = 0; i < length; ++i) {
            to[begin + i] = static_cast<Index>(first_vertex + corners[begin + i]);
        }
    };
    if (count + chunk > room) {
        write(0, count);
        return;
    }
    for (size_t begin = 0; begin < count; begin += chunk) {
        write(begin, chunk);
    }
}

template <class Index>
void write_shared_indices(const sp_cluster& cluster, uint32_t base_vertex, Index* to) {
    for (const auto& corners : std::span(cluster.triangles, cluster.header.triangle_count)) {
        for (const uint8_t corner : corners) {
            *to++ = static_cast<Index>(base_vertex + cluster.elements[corner]);
        }
    }
}

/// Where DGF blocks can put their positions at once: null unless those are all that is wanted, as floats
/// without gaps.
float* direct_positions(std::span<const VertexTarget> targets) {
    if (targets.size() != 1) {
        return nullptr;
    }
    const auto& [stream, format, data, stride] = targets[0];
    const bool fits = stream->cluster && stream->cluster->decode == dgf_type.decode &&
                      format.component_type == SP_FLOAT && format.components == 3 &&
                      stride == 3 * sizeof(float) && reinterpret_cast<uintptr_t>(data) % sizeof(float) == 0;
    return fits ? reinterpret_cast<float*>(data) : nullptr;
}

/// Writes the clusters from `at` up to `end`, where their vertices and triangles count from the targets'
/// start. Where vertices are shared, the targets have only indices.
void write_clusters(const Geometry& geometry, Counts at, const Counts& end, const Targets& targets,
                    bool shares_vertices) {
    VertexWriter writer(geometry, targets.attributes);
    const bool is_scattered = !geometry.cluster_layout().has_positions;
    const StreamView& stream = *geometry.clusters();
    float* const positions = direct_positions(targets.attributes);
    sp_cluster cluster;
    cluster.elements[0] = 0; // for an empty one
    for (; at.clusters < end.clusters; at.add(cluster.header)) {
        if (!positions ||
            !dgf::try_decode_surface(stream.params, stream.bytes.data, at.clusters,
                                     positions + 3 * at.vertices, end.vertices - at.vertices, cluster)) {
            geometry.decode(at.clusters, cluster);
            writer.write({cluster.header.vertex_count, cluster.elements[0],
                          is_scattered ? cluster.elements : nullptr, &cluster},
                         at.vertices);
        }
        if (targets.indices) {
            with_index_type(targets.index_size, [&]<class Index>(Index) {
                Index* to = static_cast<Index*>(targets.indices) + 3 * at.triangles;
                shares_vertices ? write_shared_indices(cluster, targets.base_vertex, to)
                                : write_local_indices(cluster, targets.base_vertex + at.vertices, to,
                                                      3 * (end.triangles - at.triangles));
            });
        }
    }
}

/// Writes the indices from `begin` to `end`. Without a list, they count up.
void write_indices(const StreamView* list, size_t begin, size_t end, const Targets& targets) {
    with_index_type(targets.index_size, [&]<class Index>(Index) {
        Index* to = static_cast<Index*>(targets.indices) + begin;
        const auto shifted = [base = targets.base_vertex](size_t index) {
            return static_cast<Index>(base + index);
        };
        if (!list) {
            std::iota(to, to + (end - begin), shifted(begin));
            return;
        }
        with_index_type(list->layout.stride, [&]<class Stored>(Stored) {
            std::ranges::transform(list->as<Stored>().subspan(begin, end - begin), to, shifted);
        });
    });
}

void write_elements(const Geometry& geometry, const Targets& targets) {
    geometry.parallel_for(geometry.vertex_count(), elements_per_task, [&](size_t begin, size_t end) {
        VertexWriter writer(geometry, targets.attributes);
        for (size_t first = begin; first < end; first += batch_size) {
            writer.write({std::min(batch_size, end - first), first}, first);
        }
    });
}

} // namespace

void unpack(const Geometry& geometry, const Targets& targets) {
    const sp_cluster_layout& layout = geometry.cluster_layout();
    const bool has_vertices_in_clusters =
        std::ranges::any_of(targets.attributes, [&](const VertexTarget& target) {
            return !target.stream->has_bytes || target.stream->cluster;
        });
    if (!has_vertices_in_clusters && !targets.attributes.empty()) {
        write_elements(geometry, targets);
    }
    if (!geometry.clusters()) {
        geometry.parallel_for(
            targets.indices ? geometry.index_count() : 0, indices_per_task,
            [&](size_t begin, size_t end) { write_indices(geometry.indices(), begin, end, targets); });
    } else if (has_vertices_in_clusters || targets.indices) {
        Targets rest = targets;
        rest.attributes = rest.attributes.first(has_vertices_in_clusters ? rest.attributes.size() : 0);
        const auto write = [&](Counts start, Counts end) {
            write_clusters(geometry, start, end, rest, !layout.has_positions);
        };
        if (geometry.has_pool()) {
            geometry.for_each_run(write);
        } else {
            write({}, {layout.clusters, layout.vertices, layout.triangles});
        }
    }
}

void unpack_clusters(const Geometry& geometry, uint64_t first, const Counts& counts, const Targets& targets) {
    write_clusters(geometry, {first}, Counts{first} + counts, targets, false);
}

void unpack_corners(const Geometry& geometry, uint64_t first, uint64_t count, const Targets& targets) {
    const StreamView& list = *geometry.indices();
    VertexWriter writer(geometry, targets.attributes);
    uint32_t elements[batch_size];
    for (size_t done = 0; done < count; done += batch_size) {
        const size_t size = std::min<size_t>(batch_size, count - done);
        read_field(list.as<std::byte>(), list.layout.stride, list.layout.fields[0], first + done, size,
                   elements);
        writer.write({size, 0, elements}, done);
    }
    if (targets.indices) {
        write_indices(nullptr, 0, count, targets);
    }
}

} // namespace sp::types
