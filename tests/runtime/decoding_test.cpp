// What the GPU decodes, against what the CPU does.
#include "gpu_test.hpp"

#include "scenepress/image/bc7.hpp"
#include "scenepress/image/dds.hpp"
#include "scenepress/runtime/conformance.hpp"
#include "scenepress/runtime/textures.hpp"

#include <scenepress/types/dgf.hpp>
#include <scenepress/types/normal_word.hpp>

#include <random>

namespace scenepress::test {
namespace {

using namespace runtime;
using Primitives = std::vector<std::shared_ptr<const Primitive>>;

class Decoding : public GpuTest {
protected:
    static void check(const Primitives& primitives) {
        EXPECT_NO_THROW(check_gpu_decoding(device->gpu(), *shaders, primitives));
    }

    float uniform() { return std::uniform_real_distribution<float>(-1, 1)(random); }

    /// A patch with holes, so that strips restart and backtrack, and with attributes that are partly noise.
    Mesh random_mesh(uint32_t cells, uint32_t percent_missing, float noise) {
        Mesh mesh = patch(cells);
        for (size_t i = mesh.indices.size(); i > 3; i -= 3) {
            if (random() % 100 < percent_missing) {
                mesh.indices.erase(mesh.indices.begin() + i - 3, mesh.indices.begin() + i);
            }
        }
        mesh.attributes["TANGENT"] = {4};
        for (size_t i = 0; i < mesh.vertex_count(); ++i) {
            mesh["TANGENT"].insert(mesh["TANGENT"].end(), {0, 1, uniform(), uniform() < 0 ? -1.0F : 1.0F});
            mesh["NORMAL"][i * 3 + 1] += noise * uniform();
            mesh["TEXCOORD_0"][i * 2] += noise * uniform();
            mesh["POSITION"][i * 3 + 2] += noise * uniform() / 10;
        }
        return mesh;
    }

    std::mt19937 random;
};

Primitive from_blocks(const Buffer& file) {
    using namespace sp::glsl;
    const size_t blocks = file.size() / sp_dgf_block_bytes;
    std::vector<std::byte> bytes(sp::dgf::stream_size(blocks));
    std::ranges::copy(file.bytes(), bytes.begin());
    Stream stream{SP_CLUSTERS, sp::dgf::type_id, {}, blocks, Buffer::copy_of(bytes)};
    uint32_t* words = stream.params.words;
    words[sp_dgf_blocks] = blocks;
    words[sp_dgf_max_vertices] = words[sp_dgf_max_triangles] = 64;
    for (const sp::dgf::Block& block : file.as<sp::dgf::Block>()) {
        words[sp_dgf_vertices] += (block.words[0] >> 10 & 63) + 1;
        words[sp_dgf_triangles] += (block.words[0] >> 16 & 63) + 1;
    }
    Primitive primitive(built_registry().types());
    primitive.set(stream);
    return primitive;
}

TEST_F(Decoding, SubgroupsHaveTheSizeThatWasAskedFor) {
    const char* bits = std::getenv("LP_NATIVE_VECTOR_WIDTH");
    if (!bits || !device->name().starts_with("llvmpipe")) {
        GTEST_SKIP() << "only lavapipe's size can be chosen";
    }
    VkPhysicalDeviceSubgroupProperties subgroups{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
    vkGetPhysicalDeviceProperties2(device->gpu().physical_device, &properties);
    EXPECT_EQ(std::to_string(subgroups.subgroupSize * 32), bits);
    EXPECT_TRUE(device->gpu().mesh_shaders);
}

TEST_F(Decoding, BlocksFromAmdsSdk) {
    SKIP_WITHOUT_DATA();
    Primitives primitives;
    for (const auto& entry : std::filesystem::directory_iterator(data_dir() / "vectors/dgf")) {
        if (entry.path().extension() == ".dgf") {
            primitives.push_back(std::make_shared<Primitive>(from_blocks(map_file(entry.path()))));
        }
    }
    EXPECT_GE(primitives.size(), 7);
    check(primitives);
}

TEST_F(Decoding, RandomMeshesInEveryType) {
    GltfFile file;
    for (uint32_t i = 0; i < 9; ++i) {
        file.place(random_mesh(1 + i * i / 2, i % 3 * 20, i % 2 == 0 ? 0.001F : 0.5F));
    }
    file.place(random_mesh(60, 0, 0));
    const Scene scene = read(file);
    const std::string attributes = attribute_nodes;
    Primitives primitives;
    for (const std::string& nodes : {
             std::string("{use: weld}"),
             attributes + ", {use: dgf}, {use: attribute-pack}",
             attributes + ", {use: compact}",
             std::string("{use: compact, with: {max_error: 0, max_triangles: 128}}"),
             attributes + ", {use: dgf, with: {bits: 6, seams: false, decals: false, detail: false}}, {use: "
                          "attribute-pack}",
             attributes + ", {use: dgf, with: {bits: 24}}, {use: attribute-pack}",
             std::string(
                 "{use: octahedral, with: {bits: 31}}, {use: half-uv, with: {format: half, max_error: "
                 "0.01}}, {use: dgf, with: {bits: 9}}"),
             std::string("{use: half-uv, with: {format: fixed}}, {use: meshletize, with: {max_vertices: 256, "
                         "max_triangles: 256}}"),
         }) {
        std::ranges::copy(through(nodes, scene).primitives, std::back_inserter(primitives));
    }
    // Float blocks come between the others only where there are parts.
    Mesh spiked = random_mesh(20, 0, 0);
    spiked["POSITION"][2] = 100;
    GltfFile spiked_file;
    spiked_file.place(spiked);
    Primitive divided = *read(spiked_file).primitives[0];
    const auto half = static_cast<uint32_t>(divided.triangle_count() / 2);
    const std::array<sp_part, 2> halves{{{half}, {half}}};
    divided.set(plain_stream(SP_PARTS, {SP_UINT32, 2, 0, 1}, 2, Buffer::copy_of(halves), SP_PER_PART));
    primitives.push_back(
        through("{use: dgf, with: {bits: 20}}, {use: attribute-pack}", scene_of({divided})).primitives[0]);
    // No node writes scenepress.packed/1.
    std::ranges::copy(load_scene(source_dir() / "tests/core/gltf/frozen/packed.glb").primitives,
                      std::back_inserter(primitives));
    check(primitives);

    std::set<std::string> types;
    uint32_t most_triangles = 0;
    uint32_t float_blocks = 0;
    for (const auto& primitive : primitives) {
        for (const Stream& stream : primitive->streams()) {
            types.insert(stream.type);
            if (stream.type == sp::dgf::type_id) {
                most_triangles = std::max(most_triangles, primitive->cluster_layout()->max_triangles);
                float_blocks += stream.params.words[sp::glsl::sp_dgf_float_blocks];
            }
        }
    }
    for (const auto& [id, type] : built_registry().types().all()) {
        // Its records are read whole, by the selection of levels.
        EXPECT_TRUE(types.contains(id) || id == "scenepress.hierarchy/1") << id;
    }
    EXPECT_EQ(most_triangles, 64);
    EXPECT_GT(float_blocks, 0);
}

TEST_F(Decoding, PlainIntegers) {
    constexpr uint32_t count = 101;
    Primitive points(built_registry().types(), 0);
    const auto add = [&](const sp_format& format, size_t component_bytes) {
        std::vector<uint8_t> bytes(count * format.components * component_bytes);
        std::ranges::generate(bytes, std::ref(random));
        points.set(plain_stream("_" + std::to_string(points.streams().size()), format, count,
                                Buffer::copy_of(bytes)));
    };
    for (const uint32_t normalized : {0, 1}) {
        add({SP_INT8, 3, normalized, 1}, 1);
        add({SP_UINT8, 4, normalized, 1}, 1);
        add({SP_INT16, 3, normalized, 1}, 2);
        add({SP_UINT16, 1, normalized, 1}, 2);
    }
    add({SP_UINT32, 2, 0, 1}, 4);
    check({std::make_shared<Primitive>(points)});
}

// A tangent's basis jumps where the normal's |y| passes its |z|.
TEST_F(Decoding, EveryDefaultNormalGivesItsTangentTheSameBasis) {
    constexpr sp::NormalWord layout = sp::n20t11b1;
    std::vector<uint32_t> words(size_t{1} << layout.normal_bits);
    for (uint32_t i = 0; i < words.size(); ++i) {
        words[i] = (i >> 19) << layout.s().offset | (i & 0x7ffff) << layout.v().offset | i % 1000;
    }
    const Buffer buffer = Buffer::copy_of(words);
    Primitive points(built_registry().types(), 0);
    points.set({"NORMAL", SP_OCTAHEDRAL, layout.params(), words.size(), buffer});
    points.set({"TANGENT", SP_DIAMOND, layout.params(), words.size(), buffer});
    check({std::make_shared<Primitive>(points)});
}

TEST_F(Decoding, ADecoderThatIsWrongOrMissingIsNamed) {
    const auto check_with = [&](const char* glsl) {
        TypeRegistry types = built_registry().types();
        sp_attribute_type type = types.attribute("scenepress.fixed/1");
        type.id = "test.wrong/1";
        type.glsl = glsl;
        types.add(type);
        Primitive points(types, 0);
        points.set({"_VALUE", type.id, {{2}}, 1, Buffer::copy_of(std::vector<int16_t>{0, 16384})});
        check_gpu_decoding(device->gpu(), *shaders, Primitives{std::make_shared<Primitive>(points)});
    };
    EXPECT_ERROR(check_with("vec4 sp_fixed(uvec4 f, SpParams p, vec4 b) { return vec4(f) / 8192.0; }"),
                 "_VALUE 0, component 1 is 2 on the GPU but 1 on the CPU");
    EXPECT_ERROR(check_with("vec4 sp_fixed(uvec4 f, SpParams p, vec4 b) { return oops; }"), "return oops;");
    EXPECT_ERROR(check_with(nullptr), "test.wrong/1");
}

TEST_F(Decoding, Bc7BlocksOfEveryModeAsTheDeviceSamplesThem) {
    if (!device->gpu().bc_textures) {
        GTEST_SKIP() << "the device has no BC7";
    }
    constexpr uint32_t side = 256;
    std::vector<std::byte> file = dds_header(side, side, false);
    for (size_t level = 0; level < mip_count(side, side); ++level) {
        const size_t bytes = bc7::size_in_bytes(mip_side(side, level), mip_side(side, level));
        for (size_t i = 0; i < bytes; ++i) {
            // The lowest set bit of a block is its mode.
            file.push_back(static_cast<std::byte>(i % 16 == 0 ? (random() | 1) << i / 16 % 8 : random()));
        }
    }
    const Gpu& gpu = device->gpu();
    Uploader uploader(gpu);
    const GpuImage image =
        upload_images(uploader, std::array{ImageFile{"random", Buffer::copy_of(file)}}).at(0);
    uploader.finish();
    EXPECT_LT(image.bytes, side * side * 2) << "it must stay compressed";

    // A blit samples its source.
    const Dds dds = parse_dds(file);
    for (const uint32_t level : {0, 3}) {
        const uint32_t length = mip_side(side, level);
        const GpuImage target = create_image(gpu, {length, length}, VK_FORMAT_R8G8B8A8_UNORM,
                                             VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                                 VK_IMAGE_USAGE_TRANSFER_DST_BIT);
        const GpuBuffer texels = create_buffer(gpu, length * length * 4, Memory::download);
        run_now(gpu, [&](VkCommandBuffer commands) {
            constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
            const VkOffset3D end{static_cast<int32_t>(length), static_cast<int32_t>(length), 1};
            const VkImageBlit blit{
                {image.aspect, level, 0, 1}, {{}, end}, {image.aspect, 0, 0, 1}, {{}, end}};
            const VkBufferImageCopy copy{.imageSubresource = blit.dstSubresource,
                                         .imageExtent = {length, length, 1}};
            transition(commands, image.handle, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL, general);
            transition(commands, target.handle, VK_IMAGE_LAYOUT_UNDEFINED, general);
            vkCmdBlitImage(commands, image.handle, general, target.handle, general, 1, &blit,
                           VK_FILTER_NEAREST);
            transition(commands, image.handle, general, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
            barrier(commands);
            vkCmdCopyImageToBuffer(commands, target.handle, general, texels.handle, 1, &copy);
        });
        const Image expected = bc7::decode_blocks(dds.mips[level], length, length);
        EXPECT_EQ(std::memcmp(texels.mapped, expected.pixels.data(), expected.pixels.size()), 0) << level;
    }
}

} // namespace
} // namespace scenepress::test
