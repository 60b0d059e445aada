#include "scenepress/runtime/textures.hpp"

#include "scenepress/image/bc7.hpp"
#include "scenepress/image/dds.hpp"
#include "scenepress/image/image.hpp"
#include "scenepress/scene/error.hpp"
#include "scenepress/scene/parallel.hpp"

#include <bit>
#include <mutex>

namespace scenepress::runtime {
namespace {

VkExtent2D level_size(uint32_t width, uint32_t height, uint32_t level) {
    return {mip_side(width, level), mip_side(height, level)};
}

GpuImage begin_image(Uploader& uploader, VkExtent2D size, VkFormat format, uint32_t levels) {
    constexpr VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    GpuImage image = create_image(uploader.gpu(), size, format, usage, levels);
    uploader.keep(image.handle);
    transition(uploader.commands(), image.handle, VK_IMAGE_LAYOUT_UNDEFINED,
               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, image.aspect, {}, work::transfer);
    return image;
}

GpuImage upload_pixels(Uploader& uploader, const Image& pixels, bool srgb) {
    const uint32_t levels = std::bit_width(std::max(pixels.width, pixels.height));
    const VkExtent2D size{pixels.width, pixels.height};
    GpuImage image =
        begin_image(uploader, size, srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM, levels);
    uploader.write(image.handle, 0, size, 1, std::as_bytes(std::span(pixels.pixels)));

    VkCommandBuffer commands = uploader.commands();
    const auto corner = [&](uint32_t level) {
        const auto [width, height] = level_size(size.width, size.height, level);
        return VkOffset3D{static_cast<int32_t>(width), static_cast<int32_t>(height), 1};
    };
    transition(commands, image.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_GENERAL,
               image.aspect, work::transfer, work::transfer);
    for (uint32_t level = 1; level < levels; ++level) {
        const VkImageBlit halve{{VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, 1},
                                {{}, corner(level - 1)},
                                {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                                {{}, corner(level)}};
        vkCmdBlitImage(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, image.handle, VK_IMAGE_LAYOUT_GENERAL,
                       1, &halve, VK_FILTER_LINEAR);
        barrier(commands, work::transfer, work::transfer);
    }
    transition(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL,
               image.aspect, work::transfer, work::fragment);
    return image;
}

/// The material's use of the image decides on sRGB, as it does for other formats.
GpuImage upload_blocks(Uploader& uploader, const Dds& dds, bool srgb) {
    const auto levels = static_cast<uint32_t>(dds.mips.size());
    GpuImage image = begin_image(uploader, {dds.width, dds.height},
                                 srgb ? VK_FORMAT_BC7_SRGB_BLOCK : VK_FORMAT_BC7_UNORM_BLOCK, levels);
    for (uint32_t level = 0; level < levels; ++level) {
        uploader.write(image.handle, level, level_size(dds.width, dds.height, level), 4, dds.mips[level]);
    }
    transition(uploader.commands(), image.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
               VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL, image.aspect, work::transfer, work::fragment);
    return image;
}

Image pixels_of(std::span<const std::byte> file) {
    if (file.empty()) {
        return {1, 1};
    }
    if (is_bc7_dds(file)) {
        const Dds dds = parse_dds(file);
        return bc7::decode_blocks(dds.mips.front(), dds.width, dds.height);
    }
    return decode_image(file);
}

/// Decodes outside the lock.
GpuImage upload_image(Uploader& uploader, std::mutex& mutex, const ImageFile& file) {
    if (is_bc7_dds(file.bytes.bytes()) && uploader.gpu().bc_textures) {
        const Dds dds = parse_dds(file.bytes.bytes());
        const std::scoped_lock lock(mutex);
        return upload_blocks(uploader, dds, file.srgb);
    }
    const Image pixels = pixels_of(file.bytes.bytes());
    const std::scoped_lock lock(mutex);
    return upload_pixels(uploader, pixels, file.srgb);
}

} // namespace

bool is_drawable(const Buffer& image_file) {
    return image_format(image_file.bytes()) != ImageFormat::unknown || is_bc7_dds(image_file.bytes());
}

std::vector<GpuImage> upload_images(Uploader& uploader, std::span<const ImageFile> files) {
    std::vector<GpuImage> images(files.size());
    std::mutex mutex;
    parallel_each(files.size(), [&](size_t i) {
        images[i] =
            located([&] { return files[i].label; }, [&] { return upload_image(uploader, mutex, files[i]); });
    });
    return images;
}

} // namespace scenepress::runtime
