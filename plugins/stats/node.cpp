#include "../common/primitives.hpp"
#include "../common/table.hpp"
#include "count.hpp"
#include "textures.hpp"

#include <scenepress/sdk.hpp>
#include <scenepress/sdk/domains.hpp>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

namespace {

using std::to_string;
using Sizes = sp::SceneView::Sizes;

uint64_t total(const Sizes& sizes) {
    uint64_t sum = 0;
    for (const auto& [name, bytes] : sizes) {
        sum += bytes;
    }
    return sum;
}

double per_triangle(uint64_t bytes, const stats::Counts& counts) {
    const uint64_t triangles = counts.primitive_triangles.sum;
    return triangles ? static_cast<double>(bytes) / static_cast<double>(triangles) : 0;
}

/// GPU memory without compression, and as the scene is.
struct Memory {
    const char* name;
    uint64_t before;
    uint64_t after;
};

std::vector<Memory> gpu_memory(const sp::Call& call, const sp::SceneView& scene, const stats::Counts& counts,
                               const Sizes& sizes) {
    bool is_plain = true;
    for (size_t i = 0; i < scene.primitive_count(); ++i) {
        is_plain = is_plain && std::ranges::all_of(scene.primitive(i).streams(), &sp::Stream::is_plain);
    }
    const Memory geometry{"geometry", is_plain ? total(sizes) : counts.uncompressed_bytes, total(sizes)};
    const auto [before, after] = stats::texture_memory(call, scene);
    return {
        geometry, {"textures", before, after}, {"total", geometry.before + before, geometry.after + after}};
}

std::string as_text(const std::vector<Memory>& memory) {
    common::Table table{{"GPU memory", "uncompressed", "as stored"}};
    for (const Memory& row : memory) {
        table.push_back({row.name, to_string(row.before), to_string(row.after)});
    }
    return common::table_text(table);
}

std::string as_text(const std::vector<stats::Level>& levels) {
    common::Table table{{"level", "triangles", "parts", "largest error"}};
    for (const auto& [triangles, parts, error] : levels) {
        table.push_back(
            {to_string(table.size() - 1), to_string(triangles), to_string(parts), common::number(error)});
    }
    return levels.size() > 1 ? common::table_text(table) + "\n" : "";
}

std::string as_text(const stats::Counts& counts, Sizes sizes) {
    const auto decimal = [](double value) { return common::number(value, 2, std::chars_format::fixed); };
    common::Table streams{{"stream", "bytes", "per triangle"}};
    sizes.emplace_back("total", total(sizes));
    for (const auto& [name, bytes] : sizes) {
        streams.push_back({name, to_string(bytes), decimal(per_triangle(bytes, counts))});
    }

    common::Table spreads{{"", "total", "min", "mean", "max"}};
    const auto add_spread = [&](const char* label, const stats::Spread& s) {
        spreads.push_back({label, to_string(s.sum), to_string(s.min), decimal(s.mean()), to_string(s.max)});
    };
    const auto add = [&](const std::string& name, const stats::Spread& triangles,
                         const stats::Spread& vertices) {
        spreads.push_back({name, to_string(triangles.count)});
        add_spread("  triangles", triangles);
        add_spread("  vertices", vertices);
    };
    add("primitives", counts.primitive_triangles, counts.primitive_vertices);
    spreads.push_back({"  unique vertices", to_string(counts.unique_vertices)});
    if (counts.part_triangles.count > 0) {
        spreads.push_back({"parts", to_string(counts.part_triangles.count)});
        add_spread("  triangles", counts.part_triangles);
    }
    if (counts.meshlet_triangles.count > 0) {
        add("meshlets", counts.meshlet_triangles, counts.meshlet_vertices);
    }
    common::Table side{{"side stream", "domain", "elements"}};
    for (const auto& [stream, elements] : counts.side_elements) {
        side.push_back({stream.first, std::string(sp::domain_names.at(stream.second)), to_string(elements)});
    }
    return common::table_text(streams) + "\n" + (side.size() > 1 ? common::table_text(side) + "\n" : "") +
           as_text(counts.levels) + common::table_text(spreads);
}

std::string as_json(const stats::Counts& counts, const Sizes& sizes, const std::vector<Memory>& memory) {
    using boost::json::value;
    boost::json::object gpu;
    for (const Memory& row : memory) {
        gpu[row.name] = {{"uncompressed", row.before}, {"stored", row.after}};
    }
    const auto spread = [](const stats::Spread& s) {
        return value{{"min", s.min}, {"mean", s.mean()}, {"max", s.max}};
    };
    const auto group = [&](const stats::Spread& triangles, const stats::Spread& vertices) {
        return value{
            {"count", triangles.count}, {"triangles", spread(triangles)}, {"vertices", spread(vertices)}};
    };
    boost::json::array side;
    for (const auto& [stream, elements] : counts.side_elements) {
        side.push_back(
            {{"name", stream.first}, {"domain", sp::domain_names.at(stream.second)}, {"elements", elements}});
    }
    boost::json::array levels;
    for (const auto& [triangles, parts, error] : counts.levels) {
        levels.push_back({{"triangles", triangles}, {"parts", parts}, {"error", error}});
    }
    return serialize(value{
        {"triangles", counts.primitive_triangles.sum},
        {"vertices", counts.primitive_vertices.sum},
        {"unique_vertices", counts.unique_vertices},
        {"bytes", total(sizes)},
        {"bytes_per_triangle", per_triangle(total(sizes), counts)},
        {"streams", boost::json::object(sizes.begin(), sizes.end())},
        {"side_streams", side},
        {"levels", levels},
        {"gpu_memory", gpu},
        {"primitives", group(counts.primitive_triangles, counts.primitive_vertices)},
        {"parts", {{"count", counts.part_triangles.count}, {"triangles", spread(counts.part_triangles)}}},
        {"meshlets", group(counts.meshlet_triangles, counts.meshlet_vertices)}});
}

std::optional<sp::Scene> run(const sp::Call& call, std::span<const sp::SceneView> inputs) {
    sp::Scene chosen = sp::Scene::copy_of(inputs[0]);
    std::vector<stats::Counts> parts(chosen.primitive_count());
    common::for_each_primitive(inputs[0], [&](size_t i) {
        if (call.selected(inputs[0], i)) {
            parts[i] = stats::count(inputs[0].primitive(i));
        } else {
            chosen.set_primitive(i, call.create_primitive());
        }
    });
    stats::Counts counts;
    for (const stats::Counts& part : parts) {
        counts += part;
    }
    const Sizes sizes = chosen.sizes();
    const std::vector<Memory> memory = gpu_memory(call, chosen, counts, sizes);
    call.result(as_text(counts, sizes) + "\n" + as_text(memory), as_json(counts, sizes, memory));
    return std::nullopt;
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add({
        .name = "stats",
        .doc = "Prints the bytes of each stream, and the sizes of primitives and of meshlets or DGF blocks.",
        .flags = SP_NODE_KEEPS_POSITIONS,
        .run_scene = run,
    });
}
