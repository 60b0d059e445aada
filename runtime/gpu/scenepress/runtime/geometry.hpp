// Primitives in GPU memory, in the bytes that they have in their file.
#pragma once

#include "scenepress/runtime/form.hpp"
#include "scenepress/runtime/records.hpp"
#include "scenepress/runtime/uploader.hpp"
#include "scenepress/scene/part_source.hpp"

namespace scenepress::runtime {

/// Part of a buffer.
struct GpuRange {
    VkBuffer buffer{};
    VkDeviceSize offset = 0;
    VkDeviceAddress address = 0;
};

/// Cuts ranges from a few large buffers. All are asked for before any is used.
class Arena {
public:
    /// Returns the range's number.
    size_t reserve(VkDeviceSize size);
    void allocate(const Gpu& gpu, VkBufferUsageFlags more_usage = 0);

    GpuRange range(size_t number) const;
    const std::vector<GpuBuffer>& buffers() const { return buffers_; }
    uint64_t bytes() const;

private:
    std::vector<VkDeviceSize> sizes_;
    std::vector<std::pair<size_t, VkDeviceSize>> places_;
    std::vector<GpuBuffer> buffers_;
};

struct GpuPrimitive {
    Form form;
    /// Its SpStream records, as `records` has them.
    VkDeviceAddress streams = 0;
    std::vector<SpStream> records;
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    uint32_t vertex_count = 0;
    uint32_t index_count = 0;
    sp_cluster_layout clusters{};
    /// For a primitive without clusters.
    GpuRange indices;
    VkIndexType index_type = VK_INDEX_TYPE_UINT32;
    Box box;

    uint32_t triangle_count() const {
        return topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST ? index_count / 3 : 0;
    }
};

struct Geometry {
    std::vector<GpuPrimitive> primitives;
    Arena streams;
    GpuBuffer records;

    uint64_t bytes() const { return streams.bytes() + records.size; }
};

/// The primitives must have passed `validate`. A buffer that several share is uploaded once. One that has a
/// source is any of that source's parts, and gets the box and the largest cluster of them all.
Geometry upload_geometry(Uploader& uploader, std::span<const std::shared_ptr<const Primitive>> primitives,
                         const PartSources& sources = {});

/// Fills in all of `result` but its addresses, and returns the bytes of each of its records.
std::vector<Buffer> describe_streams(const Primitive& primitive, GpuPrimitive& result);

/// Uploads the primitives' `records`, and sets their `streams`.
void upload_records(Uploader& uploader, Geometry& geometry);

} // namespace scenepress::runtime
