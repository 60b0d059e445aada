// The buffer holds one array for each attribute, and then the indices. Each array holds the tiles in order.
#include "scene_file.hpp"

#include "mountains.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <fstream>

namespace scale {
namespace {

/// The members of a JSON array or object.
struct List {
    std::string text;
    size_t size = 0;

    size_t add(const std::string& member) {
        text += (size ? "," : "") + member;
        return size++;
    }
};

struct Bounds {
    std::array<float, 3> min{INFINITY, INFINITY, INFINITY};
    std::array<float, 3> max{-INFINITY, -INFINITY, -INFINITY};

    void add(const std::vector<float>& points) {
        for (size_t i = 0; i < points.size(); ++i) {
            min[i % 3] = std::min(min[i % 3], points[i]);
            max[i % 3] = std::max(max[i % 3], points[i]);
        }
    }

    std::string members() const {
        return std::format(R"(,"min":[{},{},{}],"max":[{},{},{}])", min[0], min[1], min[2], max[0], max[1],
                           max[2]);
    }
};

class Writer {
public:
    Writer(const std::filesystem::path& binary, const Recipe& recipe)
        : binary_(binary, std::ios::binary), recipe_(recipe), model_(recipe.tile(0)) {
        binary_.exceptions(std::ios::failbit | std::ios::badbit);
        const auto add_array = [&](uint64_t tile_bytes) {
            arrays_.push_back({size_, tile_bytes});
            size_ += tile_bytes * recipe.tiles;
        };
        for (const Attribute& attribute : model_.attributes) {
            add_array(attribute.values.size() * (attribute.is_bytes ? 1 : sizeof(float)));
        }
        add_array(model_.indices.size() * sizeof(uint32_t));
    }

    uint64_t size() const { return size_; }

    size_t add_mesh(size_t first_tile, size_t tiles) {
        const std::vector<Bounds> bounds = write_tiles(first_tile, tiles);
        const auto add_accessor = [&](const Array& array, const std::string& members) {
            const size_t view = views_.add(std::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})",
                                                       array.place(first_tile), array.tile_bytes * tiles));
            return accessors_.add(std::format(R"({{"bufferView":{},{}}})", view, members));
        };
        std::vector<List> groups(model_.attributes.back().target + 2);
        for (size_t i = 0; const Attribute& a : model_.attributes) {
            const std::string members = std::format(
                R"("componentType":{},"type":"VEC{}","count":{}{})", a.is_bytes ? 5121 : 5126, a.components,
                model_.vertex_count() * tiles, a.name == "POSITION" ? bounds[i].members() : "");
            groups[a.target + 1].add(std::format(R"("{}":{})", a.name, add_accessor(arrays_[i++], members)));
        }
        const size_t indices =
            add_accessor(arrays_.back(), std::format(R"("componentType":5125,"type":"SCALAR","count":{})",
                                                     model_.indices.size() * tiles));
        List targets;
        for (size_t i = 1; i < groups.size(); ++i) {
            targets.add("{" + groups[i].text + "}");
        }
        return meshes_.add(std::format(R"({{"primitives":[{{"attributes":{{{}}},"indices":{}{}{}}}]}})",
                                       groups[0].text, indices,
                                       targets.size ? ",\"targets\":[" + targets.text + "]" : "",
                                       recipe_.shape == mountains ? R"(,"material":0)" : ""));
    }

    size_t add_node(size_t mesh, const std::string& members = "") {
        return nodes_.add(std::format(R"({{"mesh":{}{}}})", mesh, members));
    }

    void add_root(size_t node) { roots_.add(std::to_string(node)); }

    /// Camera 0, an animation that moves it, and the ground's material.
    void add_flight(const std::vector<Keyframe>& keys) {
        const auto add_track = [&](size_t offset, size_t size, const std::string& members) {
            const uint64_t start = size_ + tracks_size_;
            binary_.seekp(start);
            for (const Keyframe& key : keys) {
                binary_.write(reinterpret_cast<const char*>(&key) + offset, size);
            }
            tracks_size_ += keys.size() * size;
            const size_t view = views_.add(
                std::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})", start, keys.size() * size));
            return accessors_.add(std::format(R"({{"bufferView":{},"componentType":5126,"count":{},{}}})",
                                              view, keys.size(), members));
        };
        const size_t times =
            add_track(offsetof(Keyframe, seconds), 4,
                      std::format(R"("type":"SCALAR","min":[0],"max":[{}])", keys.back().seconds));
        const size_t places = add_track(offsetof(Keyframe, position), 12, R"("type":"VEC3")");
        const size_t turns = add_track(offsetof(Keyframe, rotation), 16, R"("type":"VEC4")");
        const auto& [p, r] = std::tie(keys[0].position, keys[0].rotation);
        const size_t node =
            nodes_.add(std::format(R"({{"camera":0,"translation":[{},{},{}],"rotation":[{},{},{},{}]}})",
                                   p[0], p[1], p[2], r[0], r[1], r[2], r[3]));
        add_root(node);
        flight_ = std::format(
            R"(,"materials":[{{"pbrMetallicRoughness":{{"metallicFactor":0}}}}])"
            R"(,"cameras":[{{"type":"perspective","perspective":{{"yfov":0.9,"znear":0.01}}}}],)"
            R"("animations":[{{"samplers":[{{"input":{0},"output":{1}}},{{"input":{0},"output":{2}}}],"channels":[)"
            R"({{"sampler":0,"target":{{"node":{3},"path":"translation"}}}},)"
            R"({{"sampler":1,"target":{{"node":{3},"path":"rotation"}}}}]}}])",
            times, places, turns, node);
    }

    std::string json(const std::string& uri) const {
        return std::format(
            R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[{}]}}],"nodes":[{}],"meshes":[{}],)"
            R"("accessors":[{}],"bufferViews":[{}],"buffers":[{{"uri":"{}","byteLength":{}}}]{}}})",
            roots_.text, nodes_.text, meshes_.text, accessors_.text, views_.text, uri, size_ + tracks_size_,
            flight_);
    }

private:
    struct Array {
        uint64_t start;
        uint64_t tile_bytes;

        uint64_t place(size_t tile) const { return start + tile * tile_bytes; }
    };

    void write(const Array& array, size_t tile, const void* data) {
        binary_.seekp(array.place(tile)).write(static_cast<const char*>(data), array.tile_bytes);
    }

    std::vector<Bounds> write_tiles(size_t first, size_t count) {
        std::vector<Bounds> bounds(model_.attributes.size());
        for (size_t number = first; number < first + count; ++number) {
            Tile tile = recipe_.tile(number);
            for (size_t i = 0; i < tile.attributes.size(); ++i) {
                const std::vector<float>& values = tile.attributes[i].values;
                if (tile.attributes[i].is_bytes) {
                    write(arrays_[i], number, std::vector<uint8_t>(values.begin(), values.end()).data());
                } else {
                    write(arrays_[i], number, values.data());
                }
                if (tile.attributes[i].name == "POSITION") {
                    bounds[i].add(values);
                }
            }
            for (uint32_t& index : tile.indices) {
                index += (number - first) * tile.vertex_count();
            }
            write(arrays_.back(), number, tile.indices.data());
        }
        return bounds;
    }

    std::ofstream binary_;
    Recipe recipe_;
    Tile model_;
    std::vector<Array> arrays_;
    uint64_t size_ = 0;
    uint64_t tracks_size_ = 0;
    std::string flight_;
    List views_, accessors_, meshes_, nodes_, roots_;
};

void place_copies(Writer& writer, size_t mesh, size_t count, bool nested) {
    for (size_t i = 0; i < count; ++i) {
        const std::string place = nested ? R"(,"translation":[1,0,0])"
                                         : std::format(R"(,"translation":[{},0,{}])", i % 1000, i / 1000);
        const bool is_parent = nested && i + 1 < count;
        writer.add_node(mesh, place + (is_parent ? std::format(R"(,"children":[{}])", i + 1) : ""));
        if (!nested || i == 0) {
            writer.add_root(i);
        }
    }
}

} // namespace

Tile Recipe::tile(size_t number) const {
    const auto side = static_cast<size_t>(std::ceil(std::sqrt(static_cast<double>(tiles))));
    return shape(static_cast<int>(number % side), static_cast<int>(number / side));
}

uint64_t write_scene(const std::filesystem::path& path, const Recipe& recipe) {
    const auto [shape, tiles, layout] = recipe;
    const auto binary = std::filesystem::path(path).replace_extension(".bin");
    const bool is_copies = layout == Layout::instances || layout == Layout::chain;
    Writer writer(binary, {shape, is_copies ? 1 : tiles, layout});
    if (is_copies) {
        place_copies(writer, writer.add_mesh(0, 1), tiles, layout == Layout::chain);
    } else {
        const size_t tiles_per_mesh = layout == Layout::one ? tiles : 1;
        for (size_t first = 0; first < tiles; first += tiles_per_mesh) {
            writer.add_root(writer.add_node(writer.add_mesh(first, tiles_per_mesh)));
        }
    }
    if (shape == mountains) {
        writer.add_flight(flight_over_mountains(std::sqrt(static_cast<float>(tiles))));
    }
    std::ofstream(path) << writer.json(binary.filename());
    return writer.size();
}

} // namespace scale
