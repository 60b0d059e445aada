#include "scenepress/gltf/gltf.hpp"
#include "scenepress/scene/clusters.hpp"
#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/view.hpp"
#include "support/files.hpp"
#include "targets.hpp"

#include <scenepress/types/compact.hpp>
#include <scenepress/types/dgf.hpp>
#include <scenepress/types/meshlets.hpp>
#include <scenepress/types/packed.hpp>

namespace sp::glsl {
#include <scenepress/meshlets.glsl>
} // namespace sp::glsl

namespace scenepress::fuzz {
namespace {

using namespace sp::glsl;

/// An input is a byte that picks the primitive, and any number of these.
struct Change {
    enum Kind : uint8_t {
        set_byte,
        flip_bit,
        set_word,
        resize,
        set_param,
        nudge_param,
        set_count,
        set_type,
        kinds
    };

    uint8_t stream;
    uint8_t kind;
    uint16_t place;
    uint32_t value;
};

std::vector<Primitive> frozen_primitives() {
    const std::filesystem::directory_iterator folder(test::source_dir() / "tests/core/gltf/frozen");
    std::vector<Primitive> primitives;
    for (const std::filesystem::path& file : std::set<std::filesystem::path>(begin(folder), end(folder))) {
        InputFiles files(file);
        for (const auto& primitive : read_gltf(files, registry().types()).primitives) {
            primitives.push_back(*primitive);
        }
    }
    return primitives;
}

void change_bytes(std::vector<uint8_t>& bytes, const Change& change) {
    const size_t at = change.place % bytes.size();
    switch (change.kind % Change::kinds) {
    case Change::set_byte:
        bytes[at] = static_cast<uint8_t>(change.value);
        break;
    case Change::flip_bit:
        bytes[at] ^= 1U << change.value % 8;
        break;
    case Change::set_word:
        std::memcpy(&bytes[at], &change.value, std::min(sizeof(change.value), bytes.size() - at));
        break;
    default:
        bytes.resize(at + change.value % 64);
    }
}

void apply(const Change& change, Stream& stream, std::vector<uint8_t>& bytes) {
    const auto& types = registry().types().all();
    uint32_t& param = stream.params.words[change.place % SP_PARAM_WORDS];
    switch (change.kind % Change::kinds) {
    case Change::set_param:
        param = change.value;
        break;
    case Change::nudge_param:
        param += static_cast<uint32_t>(static_cast<int8_t>(change.value));
        break;
    case Change::set_count:
        stream.count = change.value;
        break;
    case Change::set_type:
        stream.type = std::next(types.begin(), static_cast<ptrdiff_t>(change.value % types.size()))->first;
        break;
    default:
        if (!bytes.empty()) {
            change_bytes(bytes, change);
        }
    }
}

/// Each stream gets an allocation of its exact size, so that the sanitizer sees a read of one byte too many.
Primitive changed(const Primitive& original, Input changes) {
    std::vector<Stream> streams = original.streams();
    std::vector<std::vector<uint8_t>> bytes;
    bytes.reserve(streams.size());
    for (const Stream& stream : streams) {
        bytes.emplace_back(stream.buffer.text().begin(), stream.buffer.text().end());
    }
    for (Change change{}; changes.size() >= sizeof(change); changes = changes.subspan(sizeof(change))) {
        std::memcpy(&change, changes.data(), sizeof(change));
        apply(change, streams[change.stream % streams.size()], bytes[change.stream % streams.size()]);
    }
    Primitive primitive(original.types(), original.mode());
    for (size_t i = 0; i < streams.size(); ++i) {
        if (streams[i].buffer) {
            const auto exact = std::make_shared<const std::vector<uint8_t>>(bytes[i]);
            streams[i].buffer = {exact, std::as_bytes(std::span(*exact))};
        }
        primitive.set(std::move(streams[i]));
    }
    return primitive;
}

void compare_packed(const sp::types::Geometry& geometry, const sp_cluster& on_cpu, const SpCluster& cluster) {
    const auto read = geometry.packed()->type == sp::packed::type_id ? sp_packed2 : sp_packed;
    uint32_t cursor = 0;
    for (const sp::types::StreamView& stream : geometry.streams()) {
        if (!stream.is_attribute()) {
            continue;
        }
        const uint32_t start = cursor;
        uint32_t fields[SP_MAX_CLUSTER_VERTICES][4];
        in_library([&] { geometry.read(on_cpu, stream, cursor, fields); });
        const sp_layout& layout = stream.layout;
        uvec4 widths(0);
        for (uint32_t f = 0; f < layout.field_count; ++f) {
            widths[f] = layout.fields[f].width;
        }
        for (uint32_t v = 0; v < cluster.vertex_count; ++v) {
            uint32_t own_cursor = start;
            const uvec3 grid(on_cpu.grid[0][v], on_cpu.grid[1][v], on_cpu.grid[2][v]);
            require(read(geometry.packed()->bytes.data, cluster, v, grid, widths, own_cursor) ==
                        std::bit_cast<uvec4>(fields[v]),
                    "the decoders differ in a packed attribute");
        }
    }
}

/// Runs the shaders' decoders, compiled as C++, on each cluster that passes its own check.
template <auto read_cluster, auto read_bounds, auto read_vertex, auto read_triangle>
void compare_decoders(const Primitive& primitive) {
    const Stream& stream = primitive.get(SP_CLUSTERS);
    const sp_cluster_type& type = primitive.types().cluster(stream.type);
    const sp::types::Geometry geometry = view_of(primitive);
    sp_cluster on_cpu{};
    for (uint32_t i = 0; i < stream.count; ++i) {
        if (type.validate(&stream.params, bytes_of(stream.buffer), i) != SP_OK) {
            continue;
        }
        type.decode(&stream.params, bytes_of(stream.buffer), i, &on_cpu);
        const SpCluster cluster = read_cluster(stream.buffer.data(), stream.params, i);
        const SpBounds bounds = read_bounds(stream.buffer.data(), stream.params, i);
        // Any value is safe, but the sanitizer must see the reads.
        [[maybe_unused]] const volatile float used =
            bounds.radius + bounds.cone_cutoff + length(bounds.center + bounds.cone_axis);
        for (uint32_t v = 0; v < cluster.vertex_count; ++v) {
            const SpVertex vertex = read_vertex(cluster, stream.params, v);
            require(vertex.element == on_cpu.elements[v] &&
                        vertex.grid == uvec3(on_cpu.grid[0][v], on_cpu.grid[1][v], on_cpu.grid[2][v]),
                    "the decoders differ in a vertex");
        }
        for (uint32_t t = 0; t < cluster.triangle_count; ++t) {
            const uvec3 corners = read_triangle(cluster, stream.params, t);
            const uint8_t* const expected = on_cpu.triangles[t];
            require(corners == uvec3(expected[0], expected[1], expected[2]),
                    "the decoders differ in a triangle");
            require(std::max({corners.x, corners.y, corners.z}) < cluster.vertex_count,
                    "a corner is out of range");
        }
        if (primitive.find(SP_PACKED)) {
            compare_packed(geometry, on_cpu, cluster);
        }
    }
}

} // namespace

void streams(Input input) {
    static const std::vector<Primitive> originals = frozen_primitives();
    if (input.empty()) {
        return;
    }
    std::optional<Primitive> primitive;
    try {
        primitive = changed(originals[input[0] % originals.size()], input.subspan(1));
        validate_form(*primitive);
        if (const Stream* clusters = primitive->find(SP_CLUSTERS);
            clusters && clusters->type == SP_MESHLETS) {
            compare_decoders<sp_meshlets_cluster, sp_meshlets_bounds, sp_meshlets_vertex,
                             sp_meshlets_triangle>(*primitive);
        } else if (clusters && clusters->type == sp::compact::type_id) {
            compare_decoders<sp_compact_cluster, sp_compact_bounds, sp_compact_vertex, sp_compact_triangle>(
                *primitive);
        } else if (clusters) {
            compare_decoders<sp_dgf_cluster, sp_dgf_bounds, sp_dgf_vertex, sp_dgf_triangle>(*primitive);
        }
        validate(*primitive);
    } catch (const Error&) {
        return;
    }
    const Primitive plain = decode(*primitive);
    const Buffer indices = read_indices(plain);
    require(std::ranges::all_of(indices.as<uint32_t>(),
                                [&](uint32_t index) { return index < plain.vertex_count(); }),
            "an index is out of range");
}

} // namespace scenepress::fuzz
