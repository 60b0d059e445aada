// lanes.glsl on each of its paths. A device has few subgroup sizes, so the workgroup's size varies instead.
#include "scenepress/runtime/compiler.hpp"
#include "scenepress/runtime/device.hpp"
#include "scenepress/runtime/limits.hpp"
#include "scenepress/runtime/pipeline.hpp"

#include <gmock/gmock.h>

namespace scenepress::runtime {
namespace {

constexpr uint32_t rounds = 8;

constexpr const char* common_glsl = R"(
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
const uint SP_LANES = LANES;
)";

constexpr const char* main_glsl = R"(
#include "lanes.glsl"
layout(buffer_reference, std430) buffer Results { uvec4 at[]; };
layout(push_constant) uniform Target { Results results; };
void main() {
    for (uint i = 0u; i < ROUNDS; ++i) {
        uint lane = sp_lane();
        results.at[i * SP_LANES + lane] =
            uvec4(sp_ballot((lane + i) % 3u == 0u), sp_shuffle(lane * 100u + i, (lane * 5u + i) % SP_LANES),
                  sp_earlier_lanes(), uint(sp_is_one_subgroup()));
    }
}
)";

class Lanes : public testing::Test {
protected:
    void TearDown() override { EXPECT_THAT(device_.take_messages(), testing::IsEmpty()); }

    /// The widest subgroup that a workgroup of up to 32 can have.
    uint32_t widest() const { return subgroups(32).full; }

    Subgroups subgroups(uint32_t lanes) const {
        return choose_subgroups(limits_of(gpu_.physical_device), VK_SHADER_STAGE_COMPUTE_BIT, lanes);
    }

    /// Checks every result, and returns whether the workgroup did without barriers.
    bool run(uint32_t lanes, const Subgroups& subgroups) {
        const Owned<VkPipelineLayout> layout = create_layout(gpu_.device, sizeof(VkDeviceAddress));
        const Owned<VkPipeline> pipeline =
            create_compute_pipeline(gpu_, shaders_, layout,
                                    {VK_SHADER_STAGE_COMPUTE_BIT,
                                     "main",
                                     {{"LANES", lanes}, {"ROUNDS", rounds}},
                                     {{"main", main_glsl}, {"common.glsl", common_glsl}}},
                                    subgroups);
        using Result = std::array<uint32_t, 4>;
        const GpuBuffer buffer = create_buffer(gpu_, sizeof(Result) * rounds * lanes, Memory::download);
        run_now(gpu_, [&](VkCommandBuffer commands) {
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
            push(commands, layout, buffer.address);
            vkCmdDispatch(commands, 1, 1, 1);
        });
        const auto* results = reinterpret_cast<const Result*>(buffer.mapped);
        for (uint32_t i = 0; i < rounds * lanes; ++i) {
            const uint32_t round = i / lanes;
            const uint32_t lane = i % lanes;
            uint32_t votes = 0;
            for (uint32_t other = 0; other < lanes; ++other) {
                votes |= (other + round) % 3 == 0 ? 1U << other : 0;
            }
            const Result expected{votes, (lane * 5 + round) % lanes * 100 + round, (1U << lane) - 1,
                                  results[0][3]};
            EXPECT_EQ(results[i], expected) << "lane " << lane << " of " << lanes << ", round " << round;
        }
        return results[0][3] != 0;
    }

private:
    Device device_{{.validate = true}};
    const Gpu& gpu_ = device_.gpu();
    ShaderCache shaders_{{}, compile_glsl};
};

TEST_F(Lanes, AWorkgroupOfOneFullSubgroupNeedsNoBarriers) {
    const uint32_t lanes = widest() > 0 ? widest() : 32;
    EXPECT_TRUE(run(lanes, subgroups(lanes)));
}

TEST_F(Lanes, NorDoesOneThatFillsHalfASubgroup) {
    const uint32_t lanes = widest() > 0 ? widest() / 2 : 32;
    EXPECT_TRUE(run(lanes, {.required = subgroups(32).required}));
}

TEST_F(Lanes, NarrowerSubgroupsExchangeTheirResults) {
    EXPECT_EQ(run(32, subgroups(32)), widest() == 32 || widest() == 0);
}

TEST_F(Lanes, SoDoSubgroupsOfAnUnknownSize) {
    run(32, {});
}

} // namespace
} // namespace scenepress::runtime
