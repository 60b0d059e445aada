// The boxes that culling tests first. A group is SP_LANES clusters in a row, or a whole primitive without
// clusters.
#pragma once

#include "scenepress/runtime/geometry.hpp"

namespace scenepress::runtime {

uint32_t group_count(const GpuPrimitive& primitive);

/// An SpBox around each group of a geometry, in GPU memory.
class GroupBoxes {
public:
    /// For a caller that makes boxes often.
    struct Pipelines {
        Owned<VkPipelineLayout> layout;
        std::map<const sp_cluster_type*, Owned<VkPipeline>> by_type;
    };

    GroupBoxes() = default;
    /// Works them out on the GPU from the clusters' bounds, and finishes the uploader.
    GroupBoxes(Uploader& uploader, ShaderCache& shaders, const Geometry& geometry);
    /// The same, but it leaves the uploader to be finished. It adds to `pipelines` any that they lack.
    GroupBoxes(Uploader& uploader, ShaderCache& shaders, const Geometry& geometry, Pipelines& pipelines);

    /// Of the primitive's first group.
    VkDeviceAddress address(size_t primitive) const {
        return boxes_.address + first_boxes_[primitive] * sizeof(SpBox);
    }
    uint64_t bytes() const { return boxes_.size; }

private:
    std::vector<size_t> first_boxes_;
    GpuBuffer boxes_;
};

} // namespace scenepress::runtime
