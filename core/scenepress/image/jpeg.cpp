#include "scenepress/image/codecs.hpp"
#include "scenepress/scene/error.hpp"

#include <turbojpeg.h>

#include <memory>

namespace scenepress {

Image decode_jpeg(std::span<const std::byte> file) {
    const std::unique_ptr<void, decltype(&tj3Destroy)> decoder(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
    tjhandle handle = decoder.get();
    const auto check = [&](int status) {
        // Cameras write harmless oddities that raise warnings, but a file cut short raises only one too.
        const std::string message = status == 0 ? "" : tj3GetErrorStr(handle);
        if (status != 0 && (tj3GetErrorCode(handle) == TJERR_FATAL || message.starts_with("Premature end"))) {
            throw Error("damaged or unsupported JPEG image: " + message);
        }
    };
    // Thousands of tiny progressive scans would take minutes.
    check(tj3Set(handle, TJPARAM_SCANLIMIT, 500));
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
    check(tj3DecompressHeader(handle, bytes, file.size()));
    Image image(tj3Get(handle, TJPARAM_JPEGWIDTH), tj3Get(handle, TJPARAM_JPEGHEIGHT));
    check(tj3Decompress8(handle, bytes, file.size(), image.pixels.data(), 0, TJPF_RGBA));
    return image;
}

} // namespace scenepress
