#include "texture.hpp"

#include "encoder.hpp"

#include "scenepress/image/dds.hpp"

#include <cstring>

namespace textures {
namespace {

using scenepress::mip_side;

/// Blocks that reach past the image repeat its edge.
bc7::Texels texels_at(const Image& image, size_t left, size_t top) {
    bc7::Texels texels;
    for (size_t y = 0; y < 4; ++y) {
        const uint8_t* row = &image.pixels[4 * std::min<size_t>(top + y, image.height - 1) * image.width];
        for (size_t x = 0; x < 4; ++x) {
            std::memcpy(&texels[4 * y + x], row + 4 * std::min<size_t>(left + x, image.width - 1), 4);
        }
    }
    return texels;
}

void encode_level(const Image& image, int effort, std::byte* target) {
    const size_t across = bc7::blocks_along(image.width);
    sp::parallel_for(across * bc7::blocks_along(image.height), 1024, [&](size_t begin, size_t end) {
        std::vector<bc7::Texels> texels(end - begin);
        for (size_t i = begin; i < end; ++i) {
            texels[i - begin] = texels_at(image, 4 * (i % across), 4 * (i / across));
        }
        encode_blocks(texels, effort, {reinterpret_cast<bc7::Block*>(target) + begin, end - begin});
    });
}

} // namespace

sp::Buffer encode_texture(Image image, Role role, const Options& options) {
    const uint32_t longest = std::max(image.width, image.height);
    const auto limited = [&](uint32_t side) {
        return std::max(1u, (side * std::min(longest, options.max_size) + longest / 2) / longest);
    };
    const uint32_t width = limited(image.width);
    const uint32_t height = limited(image.height);

    const std::vector<std::byte> header =
        scenepress::dds_header(width, height, role.content == Content::colour);
    std::vector<size_t> offsets{header.size()};
    for (size_t level = 0; level < scenepress::mip_count(width, height); ++level) {
        offsets.push_back(offsets.back() +
                          bc7::size_in_bytes(mip_side(width, level), mip_side(height, level)));
    }
    const sp::Array<std::byte> file(offsets.back());
    std::ranges::copy(header, file.begin());

    const double covered = role.cutoff ? coverage(image, role.cutoff) : 0;
    for (size_t level = 0; level + 1 < offsets.size(); ++level) {
        const bool is_original = level == 0 && longest <= options.max_size;
        if (!is_original) {
            image = shrink(image, mip_side(width, level), mip_side(height, level), role.content);
        }
        if (role.cutoff && !is_original) {
            encode_level(with_coverage(image, role.cutoff, covered), options.effort, &file[offsets[level]]);
        } else {
            encode_level(image, options.effort, &file[offsets[level]]);
        }
    }
    return file.buffer();
}

} // namespace textures
