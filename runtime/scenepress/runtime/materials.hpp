#pragma once

#include "scenepress/runtime/records.hpp"
#include "scenepress/runtime/uploader.hpp"
#include "scenepress/scene/scene.hpp"

namespace scenepress::runtime {

enum class AlphaMode { opaque, mask, blend };

/// What decides a material's shaders and passes.
struct MaterialTraits {
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha = 1;
    bool double_sided = false;
    bool normal_map = false;
    /// The TEXCOORD sets that SpMap::uv counts through.
    std::vector<uint32_t> uv_sets;
};

/// The document's materials, then glTF's default one.
struct Materials {
    std::vector<MaterialTraits> traits;
    GpuBuffer records;
    /// What SpMap::image counts through. Never empty.
    std::vector<VkDescriptorImageInfo> textures;
    std::vector<GpuImage> images;
    std::vector<Owned<VkSampler>> samplers;
    /// About textures that are left out.
    std::vector<std::string> warnings;

    uint64_t image_bytes() const;
};

Materials upload_materials(Uploader& uploader, const Scene& scene);

} // namespace scenepress::runtime
