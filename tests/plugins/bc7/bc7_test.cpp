#include "support/files.hpp"
#include "support/gltf_file.hpp"
#include "support/run.hpp"
#include "support/validator.hpp"

#include "plugins/bc7/encoder.hpp"
#include "scenepress/image/dds.hpp"
#include "scenepress/scene/document.hpp"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>
#include <random>

namespace scenepress::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Noisy gradients between two or three colours; every other block has alpha, some of it 255.
std::vector<bc7::Texels> random_blocks(size_t count) {
    std::mt19937 random(1);
    std::vector<bc7::Texels> blocks(count);
    for (size_t i = 0; i < count; ++i) {
        const size_t noise = 1 + random() % 12;
        const size_t edge = random() % 32;
        for (int c = 0; c < 4; ++c) {
            const size_t colours[] = {random() % 240, random() % 240, random() % 240};
            for (size_t t = 0; t < 16; ++t) {
                const size_t value = t > edge ? colours[2] : (colours[0] * t + colours[1] * (15 - t)) / 15;
                blocks[i][t][c] = c == 3 && (i % 2 || value > 150) ? 255 : value + random() % noise;
            }
        }
    }
    return blocks;
}

std::vector<bc7::Block> encode(const std::vector<bc7::Texels>& texels, int effort) {
    std::vector<bc7::Block> blocks(texels.size());
    textures::encode_blocks(texels, effort, blocks);
    return blocks;
}

TEST(Bc7Encoder, GainsWithEffortUsesEveryModeAndKeepsOpacity) {
    const auto texels = random_blocks(2000);
    double last_psnr = 28;
    std::set<int> modes;
    for (int effort = 1; effort <= textures::max_effort; ++effort) {
        const auto blocks = encode(texels, effort);
        double error = 0;
        for (size_t i = 0; i < blocks.size(); ++i) {
            modes.insert(std::countr_zero(std::to_integer<unsigned>(blocks[i][0])));
            const bc7::Texels decoded = bc7::decode(blocks[i]);
            for (size_t k = 0; k < 64; ++k) {
                error += std::pow(decoded[k / 4][k % 4] - texels[i][k / 4][k % 4], 2);
                ASSERT_TRUE(texels[i][k / 4][3] < 255 || decoded[k / 4][3] == 255) << "block " << i;
            }
        }
        const double psnr = 10 * std::log10(255.0 * 255 * 64 * texels.size() / error);
        EXPECT_GT(psnr, last_psnr) << "effort " << effort;
        last_psnr = psnr;
    }
    EXPECT_THAT(modes, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
}

TEST(Bc7Encoder, OneColourIsExact) {
    std::vector<bc7::Texels> texels(256);
    for (uint8_t value = 0; bc7::Texels& block : texels) {
        block.fill({value, static_cast<uint8_t>(~value), 7, value});
        ++value;
    }
    for (size_t i = 0; const bc7::Block& block : encode(texels, 1)) {
        EXPECT_EQ(bc7::decode(block), texels[i++]);
    }
}

TEST(Bc7Encoder, BytesDependOnNeitherSimdPathNorNeighbours) {
    const auto texels = random_blocks(301);
    for (const int effort : {2, textures::max_effort}) {
        const auto blocks = encode(texels, effort);
        EXPECT_TRUE(encode({texels[77]}, effort)[0] == blocks[77]);
        hwy::DisableTargets(2 * HWY_AVX2 - 1);
        EXPECT_TRUE(encode(texels, effort) == blocks);
        hwy::DisableTargets(0);
    }
}

TEST(Dds, EveryCutIsRefused) {
    std::vector<std::byte> file = dds_header(5, 3, true);
    file.resize(file.size() + 4 * sizeof(bc7::Block));
    EXPECT_EQ(parse_dds(file).mips.size(), 3u);
    for (size_t size = 0; size < file.size(); ++size) {
        EXPECT_THROW(parse_dds(std::span(file).first(size)), Error);
    }
}

template <class Paint>
Image painted(uint32_t width, uint32_t height, const Paint& paint) {
    Image image(width, height);
    for (size_t i = 0; i < size_t{width} * height; ++i) {
        std::ranges::copy(paint(i % width, i / width), &image.pixels[4 * i]);
    }
    return image;
}

class Bc7Node : public testing::Test {
protected:
    /// A scene with one image and one texture, which `materials` use.
    void make(std::span<const std::byte> image, std::string_view materials) {
        GltfFile file;
        file.place(patch(1));
        file.set("/images", R"([{"name": "bark", "mimeType": "image/png", "bufferView": )" +
                                std::to_string(file.view(image)) + "}]");
        file.set("/textures", R"([{"source": 0}])");
        file.set("/materials", materials);
        input = file.write(dir / "in.gltf").string();
    }

    Outcome run(std::vector<std::string> options = {}) {
        options.insert(options.begin(), {"run", "textures", "-i", input, "-o", output});
        Outcome outcome = run_cli(options);
        if (outcome.status == 0) {
            scene = load_scene(output);
        }
        return outcome;
    }

    const boost::json::value& at(const std::string& pointer) const {
        return scene.document->value().at_pointer(pointer);
    }
    std::string index(const std::string& pointer) const {
        return std::to_string(at(pointer).to_number<size_t>());
    }

    std::span<const std::byte> file(const std::string& slot,
                                    const std::string& source = "extensions/MSFT_texture_dds/source") const {
        const std::string image = index("/textures/" + index("/materials/" + slot + "/index") + "/" + source);
        return scene.views.at(at("/images/" + image + "/bufferView").to_number<size_t>()).bytes();
    }

    std::vector<uint8_t> mip(const std::string& slot, size_t level) const {
        const Dds dds = parse_dds(file(slot));
        return bc7::decode_blocks(dds.mips.at(level), mip_side(dds.width, level), mip_side(dds.height, level))
            .pixels;
    }

    TempDir dir;
    std::string input;
    std::string output = (dir / "out.glb").string();
    Scene scene;
};

constexpr std::string_view glowing = R"([{"emissiveTexture": {"index": 0}}])";

TEST_F(Bc7Node, EncodesAnImageOnceForEachRole) {
    make(
        encode_png(painted(2, 1,
                           [](size_t x, size_t) {
                               return x ? bc7::Rgba{254, 128, 192, 255} : bc7::Rgba{0, 128, 192, 255};
                           })),
        R"([{"emissiveTexture": {"index": 0}, "normalTexture": {"index": 0}, "occlusionTexture": {"index": 0}},
             {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])");
    ASSERT_EQ(run().status, 0);
    EXPECT_EQ(at("/images").as_array().size(), 3u);
    EXPECT_THAT(mip("0/emissiveTexture", 1), ElementsAre(187, 128, 192, 255));
    EXPECT_THAT(mip("0/occlusionTexture", 1), ElementsAre(127, 128, 192, 255));
    EXPECT_THAT(mip("0/normalTexture", 1),
                ElementsAre(testing::AnyOf(126, 127), testing::AnyOf(128, 129), 255, 255));
    EXPECT_TRUE(parse_dds(file("1/pbrMetallicRoughness/baseColorTexture")).srgb);
    EXPECT_FALSE(parse_dds(file("0/normalTexture")).srgb);
    EXPECT_EQ(at("/extensionsRequired").as_array().front(), "MSFT_texture_dds");
    EXPECT_EQ(validator_errors({output}), "");
}

TEST_F(Bc7Node, AlphaTestedTexturesKeepTheirCoverage) {
    std::mt19937 random(1);
    make(
        encode_png(painted(
            256, 256, [&](size_t, size_t) { return bc7::Rgba{0, 90, 0, static_cast<uint8_t>(random())}; })),
        R"([{"alphaMode": "MASK", "alphaCutoff": 0.75, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])");
    ASSERT_EQ(run().status, 0);
    for (size_t level = 0; level < 4; ++level) {
        const auto pixels = mip("0/pbrMetallicRoughness/baseColorTexture", level);
        double covered = 0;
        for (size_t i = 3; i < pixels.size(); i += 4) {
            covered += pixels[i] >= 192 ? 4.0 / pixels.size() : 0;
        }
        EXPECT_NEAR(covered, 0.25, 0.04) << "level " << level;
    }
}

TEST_F(Bc7Node, AnySizeRoundTripsAtAnyThreadCount) {
    const Image image = painted(301, 67, [](size_t x, size_t y) {
        return bc7::Rgba{static_cast<uint8_t>(x / 2), static_cast<uint8_t>(3 * y), 40, 255};
    });
    make(encode_png(image), glowing);
    ASSERT_EQ(run({"--threads", "1"}).status, 0);
    const std::string bytes = read_text(output);
    ASSERT_EQ(run().status, 0);
    EXPECT_TRUE(read_text(output) == bytes);
    EXPECT_EQ(parse_dds(file("0/emissiveTexture")).mips.size(), 9u);

    const auto memory = [](const std::string& path) {
        return parse(run_cli({"inspect", path, "--json"}).out).at_pointer("/gpu_memory/textures");
    };
    EXPECT_EQ(memory(output).at("stored"), file("0/emissiveTexture").size() - 148);
    EXPECT_EQ(memory(output).at("uncompressed"), memory(input).at("stored"));

    ASSERT_EQ(run_cli({"decompress", output, output}).status, 0);
    scene = load_scene(output);
    EXPECT_FALSE(json_of(output).as_object().contains("extensionsUsed"));
    const auto close = [](uint8_t a, uint8_t b) { return std::abs(a - b) <= 2; };
    EXPECT_TRUE(
        std::ranges::equal(decode_image(file("0/emissiveTexture", "source")).pixels, image.pixels, close));

    ASSERT_EQ(run({"--set", "bc7.max_size=100"}).status, 0);
    EXPECT_EQ(parse_dds(file("0/emissiveTexture")).width, 100u);
    EXPECT_EQ(parse_dds(file("0/emissiveTexture")).height, 22u);
}

TEST_F(Bc7Node, FallbackKeepsTheOriginal) {
    const std::string png = tiny_png();
    make(std::as_bytes(std::span(png)), glowing);
    ASSERT_EQ(run({"--set", "bc7.fallback=true"}).status, 0);
    EXPECT_TRUE(is_bc7_dds(file("0/emissiveTexture")));
    EXPECT_FALSE(scene.document->json().contains("extensionsRequired"));

    ASSERT_EQ(run_cli({"decompress", output, output}).status, 0);
    scene = load_scene(output);
    EXPECT_EQ(at("/images").as_array().size(), 1u);
    EXPECT_TRUE(std::ranges::equal(file("0/emissiveTexture", "source"), std::as_bytes(std::span(png))));
}

TEST_F(Bc7Node, UnreadableImagesAreNamedOrPassedThrough) {
    const std::string cut = tiny_png().substr(0, 40);
    make(std::as_bytes(std::span(cut)), glowing);
    EXPECT_THAT(run().err, HasSubstr("image 0 \"bark\": damaged PNG"));

    const std::string ktx2 = "\xABKTX 20\xBB\r\n\x1A\n";
    make(std::as_bytes(std::span(ktx2)), glowing);
    ASSERT_EQ(run().status, 0);
    EXPECT_EQ(file("0/emissiveTexture", "source").size(), ktx2.size());
}

TEST(TexturesPipeline, IsTheDefaultPlusBc7) {
    const auto nodes = [](const char* name) {
        std::vector<std::string> uses;
        for (const Step& step : load_pipeline(source_dir() / "pipelines" / name).steps) {
            uses.push_back(step.use.text);
        }
        return uses;
    };
    auto textures = nodes("textures.yaml");
    EXPECT_EQ(std::erase(textures, "bc7"), 1u);
    EXPECT_EQ(textures, nodes("default.yaml"));
}

} // namespace
} // namespace scenepress::test
