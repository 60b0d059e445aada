// A file reader: point clouds as text, with x, y and z on each line.
#include <scenepress/sdk.hpp>

#include <algorithm>
#include <array>
#include <sstream>

namespace {

using Point = std::array<float, 3>;
constexpr uint32_t gltf_points = 0;

sp::Scene read_points(const sp::Call& call, const sp::Source& source) {
    std::istringstream lines{std::string(source.open().text())};
    std::vector<Point> points;
    for (std::string line; std::getline(lines, line);) {
        Point& point = points.emplace_back();
        if (!(std::istringstream(line) >> point[0] >> point[1] >> point[2])) {
            throw sp::Error("line " + std::to_string(points.size()) + ": expected x, y and z");
        }
    }
    const sp::Array<Point> positions(points.size());
    std::ranges::copy(points, positions.begin());
    sp::Primitive cloud = call.create_primitive(gltf_points);
    cloud.set_floats("POSITION", positions);

    sp::Scene scene = call.create_scene(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{}]}]})");
    scene.set_primitive(0, cloud);
    return scene;
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    plugin.add(sp::Reader{.name = "xyz", .extensions = "xyz", .read = read_points});
}
