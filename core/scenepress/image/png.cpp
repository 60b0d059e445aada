#include "scenepress/image/codecs.hpp"
#include "scenepress/scene/error.hpp"

#include <png.h>

#include <cstring>

namespace scenepress {
namespace {

// libpng's simplified reader would apply gamma, which corrupts normal maps.
class PngReader {
public:
    explicit PngReader(std::span<const std::byte> file)
        : rest_(file), png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, ignore)),
          info_(png_create_info_struct(png_)) {
        png_set_read_fn(png_, this, read);
    }
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;

    void decode(Image& image) {
        if (setjmp(png_jmpbuf(png_))) {
            throw Error("damaged PNG image: " + message_);
        }
        png_read_info(png_, info_);
        image = Image(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
        png_set_expand(png_);
        png_set_scale_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xff, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
        for (int pass = 0; pass < passes; ++pass) {
            for (size_t row = 0; row < image.height; ++row) {
                png_read_row(png_, &image.pixels[row * image.width * 4], nullptr);
            }
        }
    }

private:
    static void fail(png_structp png, png_const_charp message) {
        static_cast<PngReader*>(png_get_error_ptr(png))->message_ = message;
        png_longjmp(png, 1);
    }
    static void ignore(png_structp, png_const_charp) {}
    static void read(png_structp png, png_bytep target, size_t size) {
        auto& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
        if (size > rest.size()) {
            png_error(png, "the file ends early");
        }
        std::memcpy(target, rest.data(), size);
        rest = rest.subspan(size);
    }

    std::span<const std::byte> rest_;
    std::string message_;
    png_structp png_;
    png_infop info_;
};

/// Empty if any pixel is not opaque.
std::vector<uint8_t> opaque_rgb(const Image& image) {
    std::vector<uint8_t> rgb(image.pixels.size() / 4 * 3);
    for (size_t i = 0; i < image.pixels.size() / 4; ++i) {
        if (image.pixels[i * 4 + 3] != 255) {
            return {};
        }
        std::memcpy(&rgb[i * 3], &image.pixels[i * 4], 3);
    }
    return rgb;
}

} // namespace

Image decode_png(std::span<const std::byte> file) {
    Image image;
    PngReader(file).decode(image);
    return image;
}

std::vector<std::byte> encode_png(const Image& image) {
    const std::vector<uint8_t> rgb = opaque_rgb(image);
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = image.width,
                  .height = image.height,
                  .format = rgb.empty() ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::vector<std::byte> file(size);
    const uint8_t* pixels = rgb.empty() ? image.pixels.data() : rgb.data();
    if (!png_image_write_to_memory(&png, file.data(), &size, 0, pixels, 0, nullptr)) {
        throw Error(std::string("cannot encode a PNG image: ") + png.message);
    }
    file.resize(size);
    file.shrink_to_fit();
    return file;
}

} // namespace scenepress
