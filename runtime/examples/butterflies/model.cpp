#include "model.hpp"

#include "scenepress/graph/run.hpp"
#include "scenepress/image/image.hpp"
#include "scenepress/scene/document.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <cstring>

namespace butterflies {
namespace {

using namespace scenepress;
using glm::vec2, glm::vec3, glm::vec4;
namespace json = boost::json;

/// The corners of one side, from head to tail, in the texture. Its u runs outwards from the body.
const std::array<vec2, 5> outline{{{0, 0.1}, {1, 0}, {1, 0.5}, {0.75, 1}, {0, 0.92}}};

/// A wing is an ellipse that starts at the body.
struct Wing {
    vec2 root;
    vec2 tip;
    float width;

    /// From (-1, 0) at the root to (1, 0) at the tip. The edge is the unit circle.
    vec2 local(vec2 uv) const {
        const vec2 axis = (tip - root) / 2.0F;
        const vec2 offset = uv - root - axis;
        const float along = glm::dot(offset, axis) / glm::dot(axis, axis);
        // Wider towards the tip.
        const float half_width = width * (1 + 0.3F * glm::clamp(along, -1.0F, 1.0F));
        return {along, (offset.x * axis.y - offset.y * axis.x) / glm::length(axis) / half_width};
    }
};

const std::array<Wing, 2> wings{{{{-0.05, 0.5}, {0.96, 0.13}, 0.215}, {{-0.05, 0.42}, {0.68, 0.9}, 0.235}}};
const vec3 ink(0.07, 0.06, 0.06);
const vec3 chalk(0.95);

vec3 paint_wing(const Kind& kind, vec2 at) {
    const float edge = glm::length(at);
    if (edge > 0.94F - 0.15F * std::max(at.x, 0.0F)) {
        const float around = std::atan2(at.y, at.x);
        const vec2 from_dot((glm::fract(around * 3.5F) - 0.5F) / 5, edge - 0.91F);
        return at.x > 0.3F && glm::length(from_dot) < 0.04F ? chalk : ink;
    }
    const vec3 ground = kind.color * glm::mix(0.6F, 1.0F, glm::smoothstep(-0.9F, 0.1F, at.x));
    switch (kind.pattern) {
    case Pattern::veins:
        return glm::fract(std::atan2(at.y, at.x + 1.3F) * 5 + 0.06F) < 0.12F ? ink : ground;
    case Pattern::bands:
        return glm::fract(at.x * 2.6F + at.y * at.y * 0.9F) < 0.25F ? ink : ground;
    case Pattern::eyes: {
        const float from_eye = glm::length((at - vec2(0.35, 0)) * vec2(1.7, 1));
        return from_eye < 0.1F ? chalk : from_eye < 0.32F ? ink : from_eye < 0.42F ? chalk : ground;
    }
    case Pattern::spots:
        return at.x > -0.3F && glm::length(glm::fract(at * vec2(3, 1.8)) - 0.5F) < 0.2F ? chalk : ground;
    }
    return ground;
}

vec4 paint(const Kind& kind, vec2 uv) {
    const bool body = glm::length((uv - vec2(0, 0.55)) / vec2(0.05, 0.27)) < 1 ||
                      glm::length((uv - vec2(0, 0.28)) / vec2(0.045, 0.04)) < 1;
    const float forward = 0.28F - uv.y;
    const bool antenna = forward > 0 && forward < 0.17F && std::abs(uv.x - forward * forward * 5) < 0.008F;
    if (body || antenna) {
        return {vec3(0.24, 0.2, 0.17), 1};
    }
    for (const Wing& wing : wings) {
        if (glm::length(wing.local(uv)) < 1) {
            return {paint_wing(kind, wing.local(uv)), 1};
        }
    }
    // Small mip levels blend this in, so distant butterflies keep their colour.
    return {kind.color * 0.6F, 0};
}

Buffer texture_of(const Kind& kind) {
    constexpr uint32_t side = 256;
    Image image(side, side);
    for (uint32_t y = 0; y < side; ++y) {
        for (uint32_t x = 0; x < side; ++x) {
            const glm::vec<4, uint8_t> texel(paint(kind, (vec2(x, y) + 0.5F) / float{side}) * 255.0F);
            std::memcpy(&image.pixels[(y * side + x) * 4], &texel, 4);
        }
    }
    return Buffer::copy_of(encode_png(image));
}

/// Two fans that share the body's line.
Primitive mesh(const TypeRegistry& types) {
    std::vector<vec3> positions;
    std::vector<vec2> uvs;
    std::vector<uint32_t> indices;
    for (const float side : {1.0F, -1.0F}) {
        const auto first = static_cast<uint32_t>(positions.size());
        for (const vec2 uv : outline) {
            positions.emplace_back(uv.x == 0 ? 0 : side * uv.x / 2, 0, 0.35F - uv.y * 0.7F);
            uvs.push_back(uv);
        }
        const uint32_t mirrored = side < 0 ? 1 : 0;
        for (uint32_t i = first + 1; i + 1 < positions.size(); ++i) {
            indices.insert(indices.end(), {first, i + mirrored, i + 1 - mirrored});
        }
    }
    const std::vector normals(positions.size(), vec3(0, 1, 0));
    Primitive primitive(types);
    primitive.set(
        plain_stream("POSITION", {SP_FLOAT, 3, 0, 1}, positions.size(), Buffer::copy_of(positions)));
    primitive.set(plain_stream("NORMAL", {SP_FLOAT, 3, 0, 1}, normals.size(), Buffer::copy_of(normals)));
    primitive.set(plain_stream("TEXCOORD_0", {SP_FLOAT, 2, 0, 1}, uvs.size(), Buffer::copy_of(uvs)));
    primitive.set(plain_stream(SP_INDICES, {SP_UINT32, 1, 0, 1}, indices.size(), Buffer::copy_of(indices)));
    return primitive;
}

json::object document() {
    constexpr int clamp_to_edge = 33071;
    json::array images;
    json::array textures;
    json::array materials;
    for (size_t i = 0; i < kinds.size(); ++i) {
        images.push_back({{"bufferView", i}, {"mimeType", "image/png"}});
        textures.push_back({{"source", i}, {"sampler", 0}});
        materials.push_back({{"pbrMetallicRoughness",
                              {{"baseColorTexture", json::object{{"index", i}}}, {"metallicFactor", 0}}},
                             {"alphaMode", "MASK"},
                             {"doubleSided", true}});
    }
    const json::object butterfly{{"primitives", json::array(1, json::object{{"material", 0}})}};
    return {{"asset", json::object{{"version", "2.0"}}},
            {"bufferViews", json::array(kinds.size(), json::object())},
            {"images", images},
            {"samplers", json::array(1, json::object{{"wrapS", clamp_to_edge}, {"wrapT", clamp_to_edge}})},
            {"textures", textures},
            {"materials", materials},
            {"meshes", json::array(1, butterfly)}};
}

} // namespace

Scene make_model(const Registry& registry) {
    Scene scene(std::make_shared<Document>(document()));
    std::ranges::transform(kinds, scene.views.begin(), texture_of);
    scene.primitives[0] = std::make_shared<Primitive>(mesh(registry.types()));
    const Plan plan = check_pipeline(load_pipeline("default", {.in_memory = true}), registry);
    return run_plan(plan, {.scene = scene}).scene;
}

} // namespace butterflies
