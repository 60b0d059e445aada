#include "scenepress/runtime/conformance.hpp"

#include "scenepress/runtime/expansion.hpp"
#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/error.hpp"

#include <cmath>
#include <sstream>

namespace scenepress::runtime {
namespace {

using Downloads = std::map<VkBuffer, std::vector<std::byte>>;

template <class Value>
void compare(const std::string& name, const Buffer& cpu, const Downloads& gpu, const GpuRange& range,
             uint32_t components, double tolerance) {
    const std::span<const Value> expected = cpu.as<Value>();
    const auto* actual = reinterpret_cast<const Value*>(gpu.at(range.buffer).data() + range.offset);
    for (size_t i = 0; i < expected.size(); ++i) {
        const double want = expected[i];
        const double got = actual[i];
        const bool close = std::abs(got - want) <= tolerance * std::max(std::abs(want), 1.0);
        if (got != want && !close && !(std::isnan(got) && std::isnan(want))) {
            std::ostringstream message;
            message.precision(9);
            message << name << " " << i / components << ", component " << i % components << " is " << got
                    << " on the GPU but " << want << " on the CPU";
            throw Error(message.str());
        }
    }
}

void compare(const Primitive& primitive, const ExpandedPrimitive& expanded, const Downloads& gpu,
             float tolerance) {
    compare<uint32_t>("triangle", read_indices(primitive), gpu, expanded.indices, 3, 0);
    for (const auto& [name, components, values] : expanded.attributes) {
        compare<float>(name, read_floats(primitive, name).buffer, gpu, values, components,
                       primitive.find(name) ? tolerance : 0);
    }
}

} // namespace

void check_gpu_decoding(const Gpu& gpu, ShaderCache& shaders,
                        std::span<const std::shared_ptr<const Primitive>> primitives, float tolerance) {
    std::vector<std::pair<std::string, ExpansionOptions>> ways{{"compute shader", {}},
                                                               {"single lanes", {.single_lane = true}}};
    if (gpu.mesh_shaders) {
        ways.emplace_back("mesh shader", ExpansionOptions{.mesh_stage = true});
    }
    Uploader uploader(gpu);
    const Geometry geometry = upload_geometry(uploader, primitives);
    for (const auto& [way, options] : ways) {
        const Expansion expansion(uploader, shaders, geometry, primitives, options);
        uploader.finish();
        run_now(gpu, [&](VkCommandBuffer commands) {
            // The memory may hold the last way's results.
            for (const GpuBuffer& buffer : expansion.memory().buffers()) {
                vkCmdFillBuffer(commands, buffer.handle, 0, VK_WHOLE_SIZE, UINT32_MAX);
            }
            barrier(commands, work::transfer, work::compute | work::draw);
            expansion.record(commands);
        });
        Downloads downloads;
        for (const GpuBuffer& buffer : expansion.memory().buffers()) {
            downloads[buffer.handle] = download(gpu, buffer);
        }
        for (size_t i = 0; i < primitives.size(); ++i) {
            located([&] { return way + ", primitive " + std::to_string(i); },
                    [&] { compare(*primitives[i], expansion.primitives()[i], downloads, tolerance); });
        }
    }
}

} // namespace scenepress::runtime
