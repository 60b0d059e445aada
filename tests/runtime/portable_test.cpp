// The decoders of `scenepress shaders`, in each language and over each kind of buffer, against the CPU's.
#include "gpu_test.hpp"

#include "scenepress/gltf/gltf.hpp"
#include "scenepress/graph/plan.hpp"
#include "scenepress/runtime/descriptor_set.hpp"
#include "scenepress/runtime/pipeline.hpp"
#include "scenepress/scene/decode.hpp"
#include "scenepress/shaders/hlsl.hpp"
#include "scenepress/shaders/portable.hpp"

#include <scenepress/sdk/glsl.hpp>
#include <shaderc/shaderc.hpp>

#include <random>

namespace portable_test {
using namespace sp::glsl;
#include "subset.glsl"
} // namespace portable_test

namespace scenepress::test {
namespace {

using namespace runtime;

struct Access {
    const char* name;
    ShaderLanguage language;
    const char* before;
    const char* after;
};

constexpr const char* glsl_main = R"(
layout(local_size_x = 32) in;
void main() { fetch(first_word, gl_GlobalInvocationID.x); })";

constexpr Access accesses[] = {
    {"a storage buffer", ShaderLanguage::glsl, R"(#version 460
layout(push_constant) uniform Push { uvec2 address; uint first_word; };
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 1) buffer Results { uint results[]; };
uint sp_load(uint buffer_number, uint word) { return words[word]; }
void put(uint at, uint word) { results[at] = word; }
)",
     glsl_main},
    {"a buffer address", ShaderLanguage::glsl, R"(#version 460
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_buffer_reference : require
layout(push_constant) uniform Push { uvec2 address; uint first_word; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Words { uint words[]; };
layout(binding = 1) buffer Results { uint results[]; };
uint sp_load(uint buffer_number, uint word) { return Words(address).words[word]; }
void put(uint at, uint word) { results[at] = word; }
)",
     glsl_main},
    {"a ByteAddressBuffer", ShaderLanguage::hlsl, R"(
struct Push { uint2 address; uint first_word; };
[[vk::push_constant]] ConstantBuffer<Push> push;
[[vk::binding(0)]] ByteAddressBuffer words;
[[vk::binding(1)]] RWByteAddressBuffer results;
uint sp_load(uint buffer_number, uint word) { return words.Load(word * 4u); }
void put(uint at, uint word) { results.Store(at * 4u, word); }
)",
     "[numthreads(32, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { fetch(push.first_word, id.x); }"}};

std::vector<uint32_t> compile(const Access& access, const std::string& decoders) {
    const bool is_hlsl = access.language == ShaderLanguage::hlsl;
    const std::string fetch = read_text(source_dir() / "tests/runtime/portable.glsl");
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    options.SetSourceLanguage(is_hlsl ? shaderc_source_language_hlsl : shaderc_source_language_glsl);
    const auto result = shaderc::Compiler().CompileGlslToSpv(
        access.before + decoders + (is_hlsl ? to_hlsl(fetch) : fetch) + access.after, shaderc_compute_shader,
        access.name, options);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
        throw Error(result.GetErrorMessage());
    }
    return {result.cbegin(), result.cend()};
}

bool uses_64_bit_integers(const std::vector<uint32_t>& spirv) {
    constexpr std::array<uint32_t, 2> capability_int64{0x00020011, 11};
    return !std::ranges::search(spirv, capability_int64).empty();
}

/// What portable.glsl should write.
std::vector<glm::vec4> expected_of(const Primitive& primitive) {
    const auto values = [&](const std::string& name, glm::vec4 otherwise) {
        std::vector<glm::vec4> all(primitive.vertex_count(), otherwise);
        if (name == "POSITION" || primitive.find(name)) {
            const Floats floats = read_floats(primitive, name);
            std::ranges::fill(all, glm::vec4(0, 0, 0, 1));
            for (size_t i = 0; i < all.size() * floats.components; ++i) {
                all[i / floats.components][static_cast<int>(i % floats.components)] =
                    floats.buffer.as<float>()[i];
            }
        }
        return all;
    };
    const glm::vec4 zero(0);
    std::vector<std::vector<glm::vec4>> columns{
        values("", glm::vec4(1)), values("POSITION", zero),   values("NORMAL", {0, 0, 0, 1}),
        values("TANGENT", zero),  values("TEXCOORD_0", zero), values("COLOR_0", glm::vec4(1)),
        values("JOINTS_0", zero), values("WEIGHTS_0", zero)};
    for (size_t v = 0; const glm::vec4& second : values("TEXCOORD_1", zero)) {
        columns[4][v] = {glm::vec2(columns[4][v]), glm::vec2(second)};
        ++v;
    }
    for (const Stream& stream : primitive.streams()) {
        if (stream.is_attribute()) {
            columns.push_back(values(stream.name, zero));
        }
    }
    std::vector<glm::vec4> expected;
    for (const uint32_t vertex : indices_of(primitive)) {
        for (const auto& column : columns) {
            expected.push_back(column[vertex]);
        }
    }
    return expected;
}

class Portable : public GpuTest {
protected:
    struct Push {
        VkDeviceAddress address;
        uint32_t first_word;
    };

    static void check(const std::vector<uint32_t>& spirv, const std::vector<Primitive>& primitives) {
        const Gpu& gpu = device->gpu();
        const DescriptorSet set(gpu.device, {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL},
                                             {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL}});
        const auto layout = create_layout(gpu.device, sizeof(Push), std::array{set.layout()});
        ShaderCache compiled({}, [&](VkShaderStageFlagBits, const std::string&) { return spirv; });
        const auto pipeline = create_compute_pipeline(
            gpu, compiled, layout, {VK_SHADER_STAGE_COMPUTE_BIT, "main", {}, {{"main", ""}}});
        for (size_t i = 0; i < primitives.size(); ++i) {
            constexpr uint32_t first_word = 7;
            const std::vector<uint32_t> data = gpu_data_of(primitives[i]);
            const std::vector<glm::vec4> expected = expected_of(primitives[i]);
            const GpuBuffer words = create_buffer(gpu, (first_word + data.size()) * 4, Memory::upload);
            const GpuBuffer results = create_buffer(gpu, std::span(expected).size_bytes(), Memory::download);
            std::memcpy(words.mapped + first_word * 4, data.data(), data.size() * 4);
            std::memset(results.mapped, 0xff, results.size);
            set.write(0, words, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
            set.write(1, results, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
            run_now(gpu, [&](VkCommandBuffer commands) {
                vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
                set.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout);
                push(commands, layout, Push{words.address, first_word});
                vkCmdDispatch(commands, divide_up(primitives[i].triangle_count(), 32), 1, 1);
            });
            const auto* actual = reinterpret_cast<const float*>(results.mapped);
            const size_t per_corner = expected.size() / primitives[i].triangle_count() / 3;
            for (size_t at = 0; at < expected.size() * 4; ++at) {
                const float want = expected[at / 4][static_cast<int>(at % 4)];
                const float tolerance = at / 4 % per_corner == 1 ? 0 : 1e-5F * std::max(std::abs(want), 1.0F);
                ASSERT_NEAR(actual[at], want, tolerance)
                    << "primitive " << i << ", corner " << at / 4 / per_corner << ", vector "
                    << at / 4 % per_corner;
            }
        }
    }
};

TEST_F(Portable, EveryTypeInBothLanguagesAndWithout64BitIntegers) {
    Registry registry;
    load_plugins(registry, std::array{std::filesystem::path(RANGES_PLUGIN)});
    std::vector<Primitive> primitives;
    for (const auto& entry : std::filesystem::directory_iterator(source_dir() / "tests/core/gltf/frozen")) {
        InputFiles files(entry.path());
        for (const auto& primitive : read_gltf(files, registry.types()).primitives) {
            if (primitive->mode() == SP_TRIANGLES) {
                primitives.push_back(*primitive);
            }
        }
    }
    GltfFile file;
    file.place(patch(20));
    const std::filesystem::path plain = file.write(dir / "plain.gltf");
    for (const std::string nodes :
         {"{use: compact}", "{use: compact, with: {max_error: 0}}", "{use: dgf}, {use: ranges}"}) {
        const auto pipeline =
            dir.write("p.yaml", "nodes: [{use: import}, {use: octahedral}, " + nodes + ", {use: export}]");
        ASSERT_EQ(
            run_cli({"run", pipeline, "-i", plain, "-o", dir / "out.glb", "--plugin-path", RANGES_PLUGIN})
                .status,
            0);
        InputFiles files(dir / "out.glb");
        primitives.push_back(*read_gltf(files, registry.types()).primitives.at(0));
    }
    for (const Access& access : accesses) {
        SCOPED_TRACE(access.name);
        const auto output =
            dir / (access.language == ShaderLanguage::hlsl ? "decoders.hlsl" : "decoders.glsl");
        ASSERT_EQ(
            run_cli({"shaders", "--pipeline", dir / "p.yaml", "--plugin-path", RANGES_PLUGIN, "-o", output})
                .status,
            0);
        const std::vector<uint32_t> spirv = compile(access, read_text(output));
        EXPECT_FALSE(uses_64_bit_integers(spirv));
        check(spirv, primitives);
    }
}

TEST_F(Portable, AScenesFileHasItsOwnTypesAlone) {
    const auto scene = source_dir() / "tests/core/gltf/frozen/compact.glb";
    ASSERT_EQ(run_cli({"shaders", scene, "-o", dir / "a.GLSL"}).status, 0);
    EXPECT_THAT(read_text(dir / "a.GLSL"), testing::AllOf(testing::HasSubstr("sp_compact_vertex"),
                                                          testing::Not(testing::HasSubstr("sp_dgf_vertex"))));
    check(compile(accesses[0], read_text(dir / "a.GLSL")), {*load_scene(scene).primitives.at(0)});
    EXPECT_HOLDS(run_cli({"shaders", scene, "-o", dir / "a.txt"}).err, ".glsl or .hlsl");
}

sp_layout subset_layout(const sp_params&) {
    return {16, {SP_FLOAT, 4, 0, 1}, 4, {{0, 32}, {32, 32}, {64, 32}, {96, 32}}};
}

TEST_F(Portable, TheWholeLanguageOfDecodersMeansTheSameInHlsl) {
    const std::string glsl = read_text(source_dir() / "tests/runtime/subset.glsl");
    TypeRegistry types = built_registry().types();
    types.add(sp::glsl::attribute_type<subset_layout, portable_test::subset>("test.subset/1", glsl.c_str(),
                                                                             "subset"));
    GltfFile file;
    file.place(patch(20));
    const Primitive plain = *read(file).primitives.at(0);
    Primitive primitive(types);
    primitive.set(plain.get("POSITION"));
    primitive.set(plain.get(SP_INDICES));
    std::vector<uint32_t> words(4 * plain.vertex_count());
    std::generate(words.begin() + 4, words.end(), std::mt19937());
    for (uint32_t part = 0; part < portable_test::subset_parts; ++part) {
        primitive.set({"_" + std::to_string(part),
                       "test.subset/1",
                       {{part}},
                       plain.vertex_count(),
                       Buffer::copy_of(words)});
    }
    const std::vector<uint32_t> spirv =
        compile(accesses[2], portable_shader(types, types_of(primitive), ShaderLanguage::hlsl));
    EXPECT_TRUE(uses_64_bit_integers(spirv)) << "as the language allows";
    check(spirv, {primitive});
}

} // namespace
} // namespace scenepress::test
