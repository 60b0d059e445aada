// Scenes that are large in one way each. Times are left to scenepress-scale.
#include "process.hpp"
#include "scene_file.hpp"
#include "support/files.hpp"
#include "support/run.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

namespace scenepress::test {
namespace {

using namespace scale;
namespace json = boost::json;

class Scale : public testing::Test {
protected:
    uint64_t write(const std::string& shape, size_t tiles, Layout layout) const {
        return write_scene(original_, {shapes().at(shape), tiles, layout});
    }

    /// Returns the decompressed document.
    json::value round_trip() const {
        measure_cli({"compress", original_, compressed_, "--quiet"});
        measure_cli({"decompress", compressed_, folder_ / "plain.gltf", "--quiet"});
        measure_cli({"verify", original_, folder_ / "plain.gltf"});
        return json::parse(read_text(folder_ / "plain.gltf"));
    }

    uint64_t peak_of_compress() const {
        return measure_cli({"compress", original_, compressed_, "--quiet", "--threads", "2"}).peak_bytes;
    }

    TempDir folder_;
    std::filesystem::path original_ = folder_ / "original.gltf";
    std::filesystem::path compressed_ = folder_ / "compressed.gltf";
};

TEST_F(Scale, KeepsAHierarchyAHundredThousandDeep) {
    write("crate", 100000, Layout::chain);
    EXPECT_TRUE(round_trip().at("nodes") == json::parse(read_text(original_)).at("nodes"));
}

TEST_F(Scale, KeepsThousandsOfTinyPrimitives) {
    write("crate", 5000, Layout::many);
    EXPECT_EQ(round_trip().at("meshes").as_array().size(), 5000);
}

TEST_F(Scale, ReadsViewsPastFourGibibytes) {
    const uint64_t size = write("crate", 3, Layout::many);
    const std::filesystem::path near = folder_ / "near.gltf";
    std::filesystem::copy_file(original_, near);

    constexpr int64_t hole = (int64_t{1} << 32) - 100; // takes no room on disk
    std::ofstream(folder_ / "far.bin", std::ios::binary).seekp(hole) << read_text(folder_ / "original.bin");
    json::value document = json::parse(read_text(original_));
    document.at("buffers").at(0) = {{"uri", "far.bin"}, {"byteLength", hole + size}};
    for (json::value& view : document.at("bufferViews").as_array()) {
        view.at("byteOffset").as_int64() += hole;
    }
    folder_.write("original.gltf", json::serialize(document));
    round_trip();
    EXPECT_EQ(run_cli({"verify", near, compressed_}).err, "");
}

TEST(Buffers, KeepTheirBytesWhileOthersOfAnySizeComeAndGo) {
    std::mt19937 random(1);
    std::vector<Buffer> live(100);
    for (size_t step = 0; step < 5000; ++step) {
        const size_t slot = random() % live.size();
        if (const auto old = live[slot].bytes(); !old.empty()) {
            ASSERT_TRUE(old.front() == std::byte(slot) && old.back() == std::byte(slot)) << step;
        }
        const size_t limit = size_t{1} << (step % 200 == 0 ? 26 : 12 + random() % 11);
        const Array<std::byte> bytes(1 + random() % limit);
        ASSERT_EQ(reinterpret_cast<uintptr_t>(bytes.data()) % 64, 0);
        bytes.front() = bytes.back() = std::byte(slot);
        live[slot] = bytes.buffer();
        for (const Buffer& other : live) {
            ASSERT_TRUE(&other == &live[slot] || other.data() >= bytes.data() + bytes.size() ||
                        other.data() + other.size() <= bytes.data())
                << step;
        }
    }
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

TEST_F(Scale, CompressesOnePrimitiveInTwiceItsSize) {
    const uint64_t size = write("terrain", 100, Layout::one);
    EXPECT_LT(peak_of_compress(), size * 2);
}

TEST_F(Scale, CompressesManyPrimitivesInHalfTheirSize) {
    const uint64_t size = write("terrain", 150, Layout::many);
    EXPECT_LT(peak_of_compress(), size / 2);
}

#endif

} // namespace
} // namespace scenepress::test
