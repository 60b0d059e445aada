// Draws a textured .glb file with mesh shaders, from its compressed bytes. Of scenepress it has only the
// decode library and the generated decoders. engine.cpp is plain Vulkan, and ../decode/glb.c stands in for a
// glTF loader.
#include "../decode/glb.h"
#include "engine.hpp"

#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <cfloat>
#include <iostream>
#include <map>
#include <memory>

namespace {

using Point = std::array<float, 3>;

struct Mesh {
    std::vector<Draw> draws;
    std::vector<Point> points; ///< only to place the camera by
};

Picture decode_image(const Glb* glb, sp_bytes file) {
    png_image png{.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_memory(&png, file.data, file.size) != 0) {
        png.format = PNG_FORMAT_RGBA;
        Picture picture{png.width, png.height, std::vector<uint8_t>(size_t{png.width} * png.height * 4)};
        glb_require(glb, png_image_finish_read(&png, nullptr, picture.pixels.data(), 0, nullptr),
                    png.message);
        return picture;
    }
    const std::unique_ptr<void, void (*)(tjhandle)> jpeg(tj3Init(TJINIT_DECOMPRESS),
                                                         [](tjhandle old) { tj3Destroy(old); });
    const auto* bytes = static_cast<const uint8_t*>(file.data);
    glb_require(glb, tj3DecompressHeader(jpeg.get(), bytes, file.size) == 0, "an image is not PNG or JPEG");
    Picture picture{static_cast<uint32_t>(tj3Get(jpeg.get(), TJPARAM_JPEGWIDTH)),
                    static_cast<uint32_t>(tj3Get(jpeg.get(), TJPARAM_JPEGHEIGHT))};
    picture.pixels.resize(size_t{picture.width} * picture.height * 4);
    glb_require(glb, tj3Decompress8(jpeg.get(), bytes, file.size, picture.pixels.data(), 0, TJPF_RGBA) == 0,
                "a JPEG image is damaged");
    return picture;
}

class Loader {
public:
    Loader(Glb* glb, Engine& engine) : glb_(glb), engine_(engine) {}

    void add_primitive(const Json* entry, Mesh& mesh) {
        const sp_encoded encoded = glb_primitive(glb_, entry);
        if (encoded.mode != 4) {
            return; // points and lines
        }
        // This validates the streams, and undoes `supercompress`.
        const std::unique_ptr<sp_geometry, decltype(&sp_geometry_close)> geometry(
            sp_geometry_open(&encoded, nullptr), sp_geometry_close);
        require(geometry != nullptr);
        const sp_cluster_layout& limits = sp_geometry_describe(geometry.get())->clusters;
        glb_require(glb_, limits.max_vertices <= 64 && limits.max_triangles <= 128,
                    "its clusters are too large for draw.mesh");

        std::vector<uint32_t> words(sp_geometry_gpu_data(geometry.get(), nullptr));
        require(!words.empty() && sp_geometry_gpu_data(geometry.get(), words.data()) != 0);
        const Json* outer = listed("materials", entry, "material");
        const Json* material = json_get(outer, "pbrMetallicRoughness");
        Draw draw{engine_.upload_geometry(words, texture_of(material)),
                  {.color = {1, 1, 1, 1}},
                  words[0],
                  json_number(outer, "doubleSided", 0) != 0};
        for (size_t i = 0; const Json* factor = json_at(json_get(material, "baseColorFactor"), i); ++i) {
            draw.constants.color.at(i) = static_cast<float>(factor->number);
        }

        // With levels of detail, an error of 0 gives the finest.
        std::vector<uint32_t> parts(sp_encoded_part_count(&encoded));
        size_t count = 0;
        require(sp_encoded_cut(&encoded, 0, parts.data(), &count) == SP_OK);
        for (const uint32_t part : std::span(parts).first(count)) {
            sp_extent extent{};
            require(sp_geometry_measure(geometry.get(), SP_UNIT_PART, part, &extent) == SP_OK);
            if (limits.clusters > 0) {
                draw.constants.first_cluster = extent.first_cluster;
                draw.cluster_count = extent.cluster_count;
            }
            mesh.draws.push_back(draw);

            mesh.points.resize(mesh.points.size() + extent.vertex_count);
            const sp_vertex_output positions{
                "POSITION", std::span(mesh.points).last(extent.vertex_count).data(), 0, SP_FLOAT, 3};
            const sp_output output{&positions, 1};
            require(sp_geometry_decode(geometry.get(), SP_UNIT_PART, part, &output) == SP_OK);
        }
    }

private:
    void require(bool succeeded) const { glb_require(glb_, succeeded, sp_decode_error()); }

    /// The entry of a top-level list that `owner` names.
    const Json* listed(const char* list, const Json* owner, const char* key) const {
        return json_at(json_get(glb_json(glb_), list), json_size(owner, key, SIZE_MAX));
    }

    VkImageView texture_of(const Json* material) {
        const Json* image =
            listed("images", listed("textures", json_get(material, "baseColorTexture"), "index"), "source");
        VkImageView& texture = textures_[image];
        if (!texture) {
            texture = engine_.upload_texture(
                image ? decode_image(glb_, glb_view(glb_, json_size(image, "bufferView", SIZE_MAX)))
                      : Picture());
        }
        return texture;
    }

    Glb* glb_;
    Engine& engine_;
    std::map<const Json*, VkImageView> textures_;
};

/// The meshes in their places, seen from above and to one side.
struct Frame {
    std::vector<Mesh> meshes;
    std::vector<Draw> draws;
    Point low{FLT_MAX, FLT_MAX, FLT_MAX};
    Point high{-FLT_MAX, -FLT_MAX, -FLT_MAX};

    void place(const Mesh& mesh, const float* world) {
        constexpr float view[3][3] = {{0.8F, 0, -0.6F}, {-0.36F, 0.8F, -0.48F}, {0.48F, 0.6F, 0.64F}};
        std::array<float, 16> m{};
        for (size_t axis = 0; axis < 3; ++axis) {
            for (size_t at = 0; at < m.size(); at += 4) {
                m[at + axis] =
                    view[axis][0] * world[at] + view[axis][1] * world[at + 1] + view[axis][2] * world[at + 2];
            }
            for (const Point& p : mesh.points) {
                const float seen = m[axis] * p[0] + m[4 + axis] * p[1] + m[8 + axis] * p[2] + m[12 + axis];
                low[axis] = std::min(low[axis], seen);
                high[axis] = std::max(high[axis], seen);
            }
        }
        for (const Draw& draw : mesh.draws) {
            draws.emplace_back(draw).constants.to_view = m;
        }
    }

    void fit_camera() {
        const float size = std::max(high[0] - low[0], high[1] - low[1]);
        for (Draw& draw : draws) {
            for (size_t axis = 0; axis < 3; ++axis) {
                draw.constants.to_view[12 + axis] -= (low[axis] + high[axis]) / 2;
                for (size_t at = axis; at < 16; at += 4) {
                    draw.constants.to_view[at] *= 2 / size;
                }
            }
            draw.constants.depth_scale = size / std::max(size, high[2] - low[2]) / 2;
        }
    }
};

} // namespace

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::cerr << "usage: mesh-shader SCENE.glb PICTURE.png\n";
        return 2;
    }
    Engine engine(std::filesystem::path(argv[0]).parent_path());
    Glb* glb = glb_read(argv[1]);
    Loader loader(glb, engine);
    Frame frame;
    for (size_t m = 0; const Json* mesh = json_at(json_get(glb_json(glb), "meshes"), m); ++m) {
        frame.meshes.emplace_back();
        for (size_t p = 0; const Json* primitive = json_at(json_get(mesh, "primitives"), p); ++p) {
            loader.add_primitive(primitive, frame.meshes.back());
        }
    }
    const GlbVisit place = [](void* user, size_t mesh, const float* world) {
        Frame& all = *static_cast<Frame*>(user);
        all.place(all.meshes[mesh], world);
    };
    glb_visit(glb, place, &frame);
    glb_free(glb);
    frame.fit_camera();

    const Picture picture = engine.draw(frame.draws, 512);
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = picture.width,
                  .height = picture.height,
                  .format = PNG_FORMAT_RGBA};
    if (png_image_write_to_file(&png, argv[2], 0, picture.pixels.data(), 0, nullptr) == 0) {
        throw std::runtime_error(std::string(argv[2]) + ": " + png.message);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
