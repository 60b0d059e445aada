#include "scenepress/gltf/meshopt.hpp"

#include "scenepress/gltf/extensions.hpp"

#include <meshoptimizer.h>

namespace scenepress::gltf {
namespace {

/// meshoptimizer asserts what the extension's specification demands, so it is checked first.
void require(bool allowed, std::string_view method) {
    if (!allowed) {
        throw Error("meshopt's \"" + std::string(method) +
                    "\" is unknown, or does not allow this count and stride");
    }
}

void apply_filter(std::string_view filter, void* data, size_t count, size_t stride) {
    if (filter == "OCTAHEDRAL" || filter == "COLOR") {
        require(stride == 4 || stride == 8, filter);
        (filter == "COLOR" ? meshopt_decodeFilterColor : meshopt_decodeFilterOct)(data, count, stride);
    } else if (filter == "QUATERNION") {
        require(stride == 8, filter);
        meshopt_decodeFilterQuat(data, count, stride);
    } else if (filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(data, count, stride);
    } else {
        require(filter.empty() || filter == "NONE", filter);
    }
}

} // namespace

const json::object* find_meshopt(const json::object& owner) {
    const json::object* khr = find_extension(owner, khr_meshopt);
    return khr ? khr : find_extension(owner, ext_meshopt);
}

uint64_t meshopt_decoded_size(const json::object& extension) {
    const uint64_t stride = integer_at(extension, "byteStride");
    require(stride > 0 && stride <= 256, text_at(extension, "mode"));
    return integer_at(extension, "count") * stride;
}

void decode_meshopt(const json::object& extension, const Buffer& encoded, std::span<std::byte> decoded) {
    const size_t count = integer_at(extension, "count");
    const size_t stride = integer_at(extension, "byteStride");
    const std::string_view mode = text_at(extension, "mode");
    const bool attributes = mode == "ATTRIBUTES" && stride % 4 == 0;
    const bool triangles = mode == "TRIANGLES" && count % 3 == 0;
    require(attributes || ((triangles || mode == "INDICES") && (stride == 2 || stride == 4)), mode);

    void* const target = decoded.data();
    const auto bytes = encoded.as<unsigned char>();
    const int status =
        attributes  ? meshopt_decodeVertexBuffer(target, count, stride, bytes.data(), bytes.size())
        : triangles ? meshopt_decodeIndexBuffer(target, count, stride, bytes.data(), bytes.size())
                    : meshopt_decodeIndexSequence(target, count, stride, bytes.data(), bytes.size());
    if (status != 0) {
        throw Error("its meshopt data is damaged");
    }
    if (attributes) {
        apply_filter(text_at(extension, "filter"), target, count, stride);
    }
}

} // namespace scenepress::gltf
