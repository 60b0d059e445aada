// The fuzzers' seeds, and an input for each fault that they have found.
#include "support/files.hpp"
#include "targets.hpp"

#include <gtest/gtest.h>

namespace scenepress::fuzz {
namespace {

void replay(const char* name, void (*target)(Input)) {
    size_t count = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(test::source_dir() / "tests/fuzz/inputs" / name)) {
        const std::string bytes = test::read_text(entry.path());
        EXPECT_NO_THROW(target({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()}))
            << entry.path();
        ++count;
    }
    EXPECT_GT(count, 0U);
}

TEST(Fuzz, SceneInputsPass) {
    replay("scene", scene);
}

TEST(Fuzz, StreamInputsPass) {
    replay("streams", streams);
}

TEST(Fuzz, HierarchyInputsPass) {
    replay("hierarchy", hierarchy);
}

TEST(Fuzz, SupercompressInputsPass) {
    replay("supercompress", supercompress);
}

TEST(Fuzz, PipelineInputsPass) {
    replay("pipeline", pipeline);
}

} // namespace
} // namespace scenepress::fuzz
