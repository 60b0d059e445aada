// What the runtime makes of other devices' limits.
#include "scenepress/runtime/device.hpp"
#include "scenepress/runtime/limits.hpp"
#include "scenepress/runtime/timer.hpp"
#include "scenepress/scene/error.hpp"

#include <gmock/gmock.h>

namespace scenepress::runtime {
namespace {

using testing::HasSubstr;

constexpr VkShaderStageFlagBits mesh_stage = VK_SHADER_STAGE_MESH_BIT_EXT;

auto fails_with(const char* part) {
    return testing::ThrowsMessage<Error>(HasSubstr(part));
}

Subgroups subgroups_for(uint32_t least, uint32_t most, VkShaderStageFlags takes_orders) {
    Limits limits;
    limits.vulkan13.minSubgroupSize = least;
    limits.vulkan13.maxSubgroupSize = most;
    limits.vulkan13.maxComputeWorkgroupSubgroups = 16;
    limits.vulkan13.requiredSubgroupSizeStages = takes_orders;
    return choose_subgroups(limits, mesh_stage, 32);
}

TEST(DeviceLimits, SubgroupsOf32AreAskedForWhereTheStageTakesOrders) {
    EXPECT_EQ(subgroups_for(32, 64, mesh_stage), (Subgroups{32, 32}));
    EXPECT_EQ(subgroups_for(8, 32, mesh_stage), (Subgroups{32, 32}));
    EXPECT_EQ(subgroups_for(32, 32, 0), (Subgroups{0, 32}));
    EXPECT_EQ(subgroups_for(4, 16, mesh_stage), (Subgroups{16, 16}));
    EXPECT_EQ(subgroups_for(8, 8, 0), (Subgroups{0, 8}));
}

TEST(DeviceLimits, SubgroupsThatAreWiderOrMayVaryAreNotPromisedToBeFull) {
    EXPECT_EQ(subgroups_for(64, 128, mesh_stage), (Subgroups{64, 0}));
    EXPECT_EQ(subgroups_for(64, 64, 0), (Subgroups{0, 0}));
    EXPECT_EQ(subgroups_for(32, 64, VK_SHADER_STAGE_COMPUTE_BIT), (Subgroups{0, 0}));
}

TEST(DeviceLimits, EachShortfallIsNamed) {
    const Device device;
    const Limits good = limits_of(device.gpu().physical_device);
    EXPECT_EQ(shortfall(good, false), "");
    Limits limits = good;
    limits.core.maxComputeWorkGroupInvocations = 128;
    EXPECT_THAT(shortfall(limits, false), HasSubstr("workgroups of 256"));
    limits = good;
    limits.vulkan11.subgroupSupportedOperations &= ~VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    EXPECT_THAT(shortfall(limits, false), HasSubstr("shuffles"));
    limits = good;
    limits.vulkan11.subgroupSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT | mesh_stage;
    EXPECT_EQ(shortfall(limits, false), "");
    EXPECT_THAT(shortfall(limits, true), HasSubstr("task and mesh"));
}

TEST(DeviceLimits, MeshOutputsAreCountedInTheDevicesSteps) {
    Limits limits;
    limits.mesh.maxMeshOutputMemorySize = 32768;
    limits.mesh.maxMeshPayloadAndOutputMemorySize = 48128;
    limits.mesh.meshOutputPerVertexGranularity = 32;
    EXPECT_NO_THROW(check_mesh_outputs(limits, 256, 8, 160));
    EXPECT_NO_THROW(check_mesh_outputs(limits, 224, 9, 160));
    EXPECT_THAT([&] { check_mesh_outputs(limits, 225, 9, 160); }, fails_with("need 36864 bytes"));
    EXPECT_THAT([&] { check_mesh_outputs(limits, 256, 8, 16384); }, fails_with("has 31744"));
}

TEST(DeviceLimits, WhatTheDeviceCannotHoldIsRefusedBeforeVulkanSeesIt) {
    Device device({.validate = true});
    const Gpu& gpu = device.gpu();
    const VkDeviceSize most = limits_of(gpu.physical_device).vulkan13.maxBufferSize;
    EXPECT_THAT([&] { create_buffer(gpu, most + 1); }, fails_with("in one piece"));
    EXPECT_THAT(
        [&] { create_image(gpu, {4, 4}, VK_FORMAT_BC7_UNORM_BLOCK, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT); },
        fails_with("cannot use its format"));
    EXPECT_THAT(device.take_messages(), testing::IsEmpty());
}

TEST(DeviceLimits, AShortClockWrapsAround) {
    EXPECT_EQ(ticks_between((uint64_t{1} << 36) - 3, 4, 36), 7);
    EXPECT_EQ(ticks_between(5, UINT64_MAX, 64), UINT64_MAX - 5);
}

} // namespace
} // namespace scenepress::runtime
