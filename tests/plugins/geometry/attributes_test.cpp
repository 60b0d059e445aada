// The octahedral, diamond and half-uv nodes, and their accessor types.
#include "meshes.hpp"
#include "scenepress/scene/document.hpp"
#include "scenepress/scene/error.hpp"
#include "support/files.hpp"

#include <scenepress/types/normal_word.hpp>
#include <scenepress/types/uv.hpp>

#include <boost/json/parse.hpp>

#include <sstream>

namespace scenepress::test {
namespace {

using sp::NormalWord;
using std::to_string;

/// Streams for words of up to 32 bits.
Primitive from_words(NormalWord word, const std::vector<uint32_t>& words) {
    const Buffer buffer = word.stride() == 2
                              ? Buffer::copy_of(std::vector<uint16_t>(words.begin(), words.end()))
                              : Buffer::copy_of(words);
    Primitive primitive(built_registry().types());
    primitive.set({"NORMAL", SP_OCTAHEDRAL, word.params(), words.size(), buffer});
    if (word.tangent_bits) {
        primitive.set({"TANGENT", SP_DIAMOND, word.params(), words.size(), buffer});
    }
    return primitive;
}

std::vector<uint32_t> all_codes(uint32_t bits) {
    std::vector<uint32_t> codes(size_t{1} << bits);
    std::iota(codes.begin(), codes.end(), 0);
    return codes;
}

/// Random directions, and many on and near the octahedron's edges and corners.
std::vector<vec3> hard_directions(size_t count, float nearness) {
    Random random(1);
    return random.many(count, [&] {
        vec3 direction = random.point();
        for (int flattened = 0; flattened < 2; ++flattened) {
            direction[random.below(3)] *= std::array{1.0f, 1.0f, nearness, 0.0f}[random.below(4)];
        }
        return glm::normalize(direction);
    });
}

Primitive with_tangents(const std::vector<vec3>& normals, float lean) {
    Random random(2);
    std::vector<vec4> tangents;
    tangents.reserve(normals.size());
    for (const vec3 normal : normals) {
        const vec3 tangent =
            glm::normalize(glm::cross(normal, random.direction())) + normal * lean * random.signed_unit();
        tangents.emplace_back(glm::normalize(tangent), random.below(2) ? 1 : -1);
    }
    Primitive primitive = carrier("NORMAL", normals);
    set_floats(primitive, "TANGENT", tangents);
    return primitive;
}

TEST(NormalWord, DecodesAsGctDoes) {
    SKIP_WITHOUT_DATA();
    const std::map<std::string, NormalWord> presets{
        {"N31", sp::n31}, {"N21T11", sp::n21t11}, {"N20T11B1", sp::n20t11b1}};
    std::istringstream lines(read_text(data_dir() / "vectors/gct/words.tsv"));
    std::string line;
    std::getline(lines, line);
    int rows = 0;
    for (; std::getline(lines, line); ++rows) {
        std::istringstream cells(line);
        std::string type;
        uint32_t word = 0;
        vec3 normal;
        cells >> type >> word >> normal.x >> normal.y >> normal.z;
        const Primitive primitive = from_words(presets.at(type), {word});
        EXPECT_LT(glm::distance(floats<vec3>(primitive, "NORMAL")[0], normal), 1e-6) << line;
        if (vec4 tangent(1); cells >> tangent.x >> tangent.y >> tangent.z) {
            cells >> tangent.w;
            EXPECT_LT(glm::distance(floats<vec4>(primitive, "TANGENT")[0], tangent), 2e-6) << line;
        }
    }
    EXPECT_EQ(rows, 300);
}

/// |y| > |z| for a code without a tangent, from the format's definition in exact arithmetic.
struct ExactBasis {
    NormalWord word;
    int v_bits = static_cast<int>(word.v().width);
    int64_t u_max = sp::glsl::sp_mask(word.u().width);
    int64_t v_max = sp::glsl::sp_mask(v_bits);

    bool operator()(uint32_t code) const {
        const int64_t u = (code >> v_bits & u_max) * v_max;
        const int64_t v = (code & v_max) * u_max;
        const int64_t y = std::abs(u + v - u_max * v_max);
        const int64_t z = u_max * v_max - std::abs(u - v) - y;
        return 100 * y > (code >> (word.normal_bits - 1) ? 101 : 100) * z;
    }
};

/// The codes on both sides of each change of basis, along about a thousand lines of constant u and s.
std::vector<uint32_t> codes_at_changes(const ExactBasis& exact) {
    std::vector<uint32_t> codes;
    const uint32_t stretch = 1u << (exact.v_bits - 4);
    for (uint32_t line = 0; line < 2 * (exact.u_max + 1); line += exact.u_max / 512 | 1) {
        for (uint32_t first = line << exact.v_bits, i = 0; i < 16; ++i, first += stretch) {
            uint32_t code = first;
            for (uint32_t step = stretch / 2; step > 0; step /= 2) {
                code += exact(code + step) == exact(first) ? step : 0;
            }
            codes.insert(codes.end(), {code, std::min(code + 1, first + stretch - 1)});
        }
    }
    return codes;
}

TEST(NormalWord, ComparingTheDecodedFloatsChoosesTheExactBasis) {
    for (uint32_t bits = NormalWord::min_normal_bits; bits <= NormalWord::max_normal_bits; ++bits) {
        const ExactBasis exact{{bits}};
        const auto codes = bits <= 21 ? all_codes(bits) : codes_at_changes(exact);
        const auto normals = floats<vec3>(from_words(exact.word, codes), "NORMAL");
        size_t wrong = 0;
        for (size_t i = 0; i < codes.size(); ++i) {
            wrong += (std::abs(normals[i].y) > std::abs(normals[i].z)) != exact(codes[i]);
        }
        EXPECT_EQ(wrong, 0) << bits << " bits";
    }
}

TEST(NormalWord, RefusesParametersOutOfRange) {
    for (const NormalWord word : {NormalWord{11}, {32}, {20, 5}, {20, 17}, {20, 11, 2}, {20, 0, 1}}) {
        EXPECT_THROW(from_words(word, {}), Error);
    }
}

TEST(Octahedral, TakesTheNearestOfAllCodes) {
    const auto normals = hard_directions(1000, 0.05f);
    for (const uint32_t bits : {12, 13}) {
        const auto all = floats<vec3>(from_words({bits}, all_codes(bits)), "NORMAL");
        const auto chosen = floats<vec3>(
            run_nodes(node("octahedral", "bits: " + to_string(bits)), carrier("NORMAL", normals)).primitive,
            "NORMAL");
        for (size_t i = 0; i < normals.size(); ++i) {
            const auto distance = [n = normals[i]](const vec3& c) {
                return (c.x - n.x) * (c.x - n.x) + (c.y - n.y) * (c.y - n.y) + (c.z - n.z) * (c.z - n.z);
            };
            float nearest = 4;
            for (const vec3 *code = all.data(), *end = code + all.size(); code < end; ++code) {
                const float d = distance(*code);
                nearest = d < nearest ? d : nearest;
            }
            ASSERT_LE(std::sqrt(distance(chosen[i])), std::sqrt(nearest) + 1e-6)
                << bits << " bits, normal " << i;
        }
    }
}

TEST(Octahedral, KeepsItsBoundAndMeasuresItsErrorAtEveryDepth) {
    const std::map<int, double> promised{{20, 0.25}, {21, 0.14}, {31, 0.005}};
    for (int bits = NormalWord::min_normal_bits; bits <= NormalWord::max_normal_bits; ++bits) {
        const auto normals = hard_directions(10000, std::exp2(4 - bits / 2.0f));
        const Ran ran = run_nodes(node("octahedral", "bits: " + to_string(bits)), carrier("NORMAL", normals));
        const auto decoded = floats<vec3>(ran.primitive, "NORMAL");
        double worst = 0;
        for (size_t i = 0; i < normals.size(); ++i) {
            worst = std::max(worst, degrees_between(normals[i], decoded[i]));
        }
        const double bound = ran.primitive.get("NORMAL").bound;
        EXPECT_LE(worst, bound) << bits;
        EXPECT_GT(worst, bound * 0.9) << bits;
        EXPECT_NEAR(ran.report.nodes.back().measures.at("NORMAL").error, worst, 3e-5) << bits;
        EXPECT_LE(bound, promised.contains(bits) ? promised.at(bits) : 5);
    }
}

TEST(Octahedral, RepairsAndCountsBadNormals) {
    Primitive primitive = mesh({{0, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 1, 1}, {5, 5, 5}}, {0, 1, 2, 1, 3, 2});
    set_floats<vec3>(primitive, "NORMAL",
                     {{0, 0, 0}, {NAN, 0, 1}, {0, 3e38f, 0}, {0, 1e-42f, 0}, {INFINITY, 0, 0}});
    const Ran ran = run_nodes(node("octahedral"), primitive);
    const std::vector<vec3> expected{{1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t v = 0; v < expected.size(); ++v) {
        EXPECT_LT(glm::distance(floats<vec3>(ran.primitive, "NORMAL")[v], expected[v]), 0.005) << v;
    }
    EXPECT_EQ(ran.noted("non-finite normals"), 3);
    EXPECT_EQ(ran.noted("scaled to unit length"), 2);
}

TEST(Diamond, KeepsItsBoundAndHandednessAtEveryDepthHoweverTangentsLean) {
    const Primitive input = with_tangents(hard_directions(3000, 0.01f), 3);
    const auto normals = floats<vec3>(input, "NORMAL");
    const auto tangents = floats<vec4>(input, "TANGENT");
    for (const int normal_bits : {12, 20, 31}) {
        for (int bits = NormalWord::min_tangent_bits; bits <= NormalWord::max_tangent_bits; ++bits) {
            const Primitive result = run_nodes(node("octahedral", "bits: " + to_string(normal_bits)) +
                                                   node("diamond", "bits: " + to_string(bits)),
                                               input)
                                         .primitive;
            const auto decoded = floats<vec4>(result, "TANGENT");
            const double bound = result.get("TANGENT").bound;
            for (size_t i = 0; i < decoded.size(); ++i) {
                const glm::dvec3 normal = glm::normalize(glm::dvec3(normals[i]));
                const glm::dvec3 flat =
                    glm::dvec3(tangents[i]) - normal * glm::dot(normal, glm::dvec3(tangents[i]));
                ASSERT_LE(degrees_between(flat, vec3(decoded[i])), bound) << normal_bits << " and " << bits;
                ASSERT_EQ(decoded[i].w, tangents[i].w);
            }
        }
    }
}

TEST(Diamond, TakesTheNearestCodeAndSharesTheNormalsWord) {
    const Primitive input = with_tangents(hard_directions(60, 0.01f), 0);
    const Primitive result = run_nodes(node("octahedral") + node("diamond"), input).primitive;
    EXPECT_EQ(NormalWord::of(result.get("TANGENT").params), sp::n20t11b1);
    EXPECT_EQ(result.get("TANGENT").buffer.data(), result.get("NORMAL").buffer.data());
    EXPECT_DOUBLE_EQ(result.get("TANGENT").bound, 0.4);
    EXPECT_EQ(floats<vec3>(result, "NORMAL"),
              floats<vec3>(run_nodes(node("octahedral"), input).primitive, "NORMAL"));

    const auto wanted = floats<vec4>(input, "TANGENT");
    const auto chosen = floats<vec4>(result, "TANGENT");
    for (size_t i = 0; i < wanted.size(); ++i) {
        std::vector<uint32_t> words = all_codes(11);
        for (uint32_t& word : words) {
            word = (result.get("NORMAL").buffer.as<uint32_t>()[i] & 0xbffffc00) | (word & 0x3ff) |
                   word >> 10 << 30;
        }
        for (const vec4& other : floats<vec4>(from_words(sp::n20t11b1, words), "TANGENT")) {
            ASSERT_LE(glm::distance(chosen[i], wanted[i]), glm::distance(other, wanted[i]) + 1e-6);
        }
    }
}

TEST(Diamond, RepairsBadTangentsAndSaysWhenHandednessIsLost) {
    Primitive primitive = carrier("NORMAL", std::vector(4, vec3(1, 0, 0)));
    set_floats<vec4>(primitive, "TANGENT", {{0, 0, 0, -1}, {NAN, 0, 0, 1}, {0, 7, 0, -1}, {1, 0, 0, 1}});
    const Ran ran = run_nodes(node("octahedral") + node("diamond"), primitive);
    float handedness = -1;
    for (const vec4 tangent : floats<vec4>(ran.primitive, "TANGENT")) {
        EXPECT_NEAR(glm::length(vec2(tangent.y, tangent.z)), 1, 1e-6);
        EXPECT_EQ(tangent.w, std::exchange(handedness, -handedness));
    }
    EXPECT_EQ(ran.noted("tangents repaired"), 3);
    EXPECT_EQ(ran.noted("made perpendicular"), 1);

    const Ran unsigned_run =
        run_nodes(node("octahedral", "bits: 21") + node("diamond", "handedness: false"), primitive);
    EXPECT_EQ(NormalWord::of(unsigned_run.primitive.get("TANGENT").params), sp::n21t11);
    EXPECT_EQ(unsigned_run.noted("lost their handedness"), 2);
}

double uv_error(const std::vector<vec2>& uvs, const Primitive& result,
                const std::string& name = "TEXCOORD_0") {
    const auto decoded = floats<vec2>(result, name);
    double worst = 0;
    for (size_t i = 0; i < uvs.size(); ++i) {
        worst = std::max(
            {worst, std::abs(double{uvs[i].x} - decoded[i].x), std::abs(double{uvs[i].y} - decoded[i].y)});
    }
    return worst;
}

std::vector<vec2> random_uvs(float center, float radius) {
    Random random(3);
    return random.many(500, [&] { return vec2(random.point()) * radius + center; });
}

TEST(HalfUv, AutoTakesTheSmallestEncodingThatMeetsTheBound) {
    struct Case {
        std::vector<vec2> uvs;
        const char* type;
        uint32_t stride;
    };
    const std::vector<Case> cases{{random_uvs(0, 1.99f), SP_FIXED, 4},
                                  {random_uvs(-300, 1), SP_GRID, 4},
                                  {random_uvs(20, 20), SP_GRID, 6},
                                  {random_uvs(0, 100000), SP_GRID, 8},
                                  {{{0, 0}, {1, 0}, {0.5f, 40}}, SP_GRID, 2},
                                  {{{0.0001f, 0.0001f}, {40, -40}}, SP_HALF, 4},
                                  {{{0.3f, 0.3f}, {376000.1f, 0}}, SP_PLAIN, 8},
                                  {{{0.3f, 0.3f}, {NAN, 0}, {0.2f, 0.2f}}, SP_PLAIN, 8}};
    for (const auto& [uvs, type, stride] : cases) {
        const Primitive result = run_nodes(node("half-uv"), carrier("TEXCOORD_3", uvs)).primitive;
        const Stream& stream = result.get("TEXCOORD_3");
        EXPECT_EQ(stream.type, type);
        EXPECT_EQ(result.layout(stream).stride, stride) << type;
        EXPECT_LE(uv_error(uvs, result, "TEXCOORD_3"), stream.bound);
        EXPECT_LE(stream.bound, 0x1p-15);
    }
}

TEST(HalfUv, CountsTheMaterialsScale) {
    const auto uvs = random_uvs(0.5f, 0.5f);
    Scene scene(
        std::make_shared<const Document>(boost::json::parse(R"({"meshes": [{"primitives": [{"material": 0}]}],
        "materials": [{"normalTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [60, 1]}}}}]})")
                                             .as_object()));
    scene.primitives[0] = std::make_shared<Primitive>(carrier("TEXCOORD_0", uvs));
    const double error = uv_error(uvs, *run_yaml("nodes: [{use: half-uv}]", scene).scene.primitives[0]);
    EXPECT_LE(error * 60, 0x1p-15);
    EXPECT_GT(error * 60, 0x1p-16);
}

TEST(HalfUv, HonoursAChosenFormatOrSaysWhyNot) {
    const auto encode = [](const std::string& format, const std::vector<vec2>& uvs, const char* type) {
        Ran ran = run_nodes(node("half-uv", "format: " + format), carrier("TEXCOORD_0", uvs));
        EXPECT_EQ(ran.primitive.get("TEXCOORD_0").type, type) << format;
        EXPECT_LE(uv_error(uvs, ran.primitive), ran.primitive.get("TEXCOORD_0").bound) << format;
        return ran;
    };
    EXPECT_EQ(encode("half", random_uvs(0, 1), SP_HALF).noted("past `max_error`"), 1);
    EXPECT_EQ(encode("half", random_uvs(0, 1e-5f), SP_HALF).noted("UV sets"), 0);
    EXPECT_EQ(encode("half", random_uvs(0, 1e5f), SP_PLAIN).noted("out of range"), 1);
    EXPECT_EQ(encode("fixed", {{-2, 1.99993f}}, SP_FIXED).noted("UV sets"), 0);
    EXPECT_EQ(encode("fixed", {{0, 1.99999f}}, SP_PLAIN).noted("out of range"), 1);
    encode("fixed-or-half", random_uvs(0, 1), SP_FIXED);
    encode("fixed-or-half", random_uvs(0, 3), SP_HALF);
}

TEST(HalfUv, KeepsIntegersThatAreSmallerAlready) {
    Primitive primitive = carrier("TEXCOORD_0", random_uvs(0, 1));
    primitive.set(plain_stream("TEXCOORD_0", {SP_UINT8, 2, 1, 1}, 500, Buffer::copy_of(all_codes(8))));
    EXPECT_TRUE(run_nodes(node("half-uv"), primitive).primitive.is_plain());
}

TEST(HalfType, DecodesEveryCode) {
    const auto codes = all_codes(16);
    Primitive primitive(built_registry().types());
    primitive.set({"X",
                   SP_HALF,
                   {{1}},
                   codes.size(),
                   Buffer::copy_of(std::vector<uint16_t>(codes.begin(), codes.end()))});
    const auto values = floats<float>(primitive, "X");
    for (const uint32_t code : codes) {
        const float expected = glm::unpackHalf2x16(code).x;
        ASSERT_TRUE(std::isnan(expected) ? std::isnan(values[code]) : values[code] == expected) << code;
    }
}

} // namespace
} // namespace scenepress::test
