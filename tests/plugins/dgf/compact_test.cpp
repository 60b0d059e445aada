#include "random_meshes.hpp"
#include "scenepress/scene/clusters.hpp"
#include "scenepress/scene/decode.hpp"
#include "support/files.hpp"

#include <gtest/gtest.h>
#include <scenepress/types/compact_reader.hpp>
#include <scenepress/types/dgf.hpp>

namespace scenepress::test {
namespace {

/// Each triangle as the bytes of its corners' attributes, from the lowest corner on.
std::multiset<std::string> triangles_by_value(const Primitive& encoded) {
    const Primitive plain = decode(encoded);
    std::vector<std::string> vertices(plain.vertex_count());
    for (const Stream& stream : plain.streams()) {
        const size_t stride = plain.layout(stream).stride;
        for (size_t v = 0; stream.is_attribute() && v < vertices.size(); ++v) {
            vertices[v] += stream.buffer.text().substr(v * stride, stride);
        }
    }
    std::multiset<std::string> result;
    const auto indices = indices_of(plain);
    for (size_t i = 0; i < indices.size(); i += 3) {
        const auto from = [&](size_t c) {
            return vertices[indices[i + c]] + vertices[indices[i + (c + 1) % 3]] +
                   vertices[indices[i + (c + 2) % 3]];
        };
        result.insert(std::min({from(0), from(1), from(2)}));
    }
    return result;
}

/// The shader's random access must give what the CPU's walk does.
void expect_decoders_to_agree(const Primitive& primitive) {
    using namespace sp::glsl;
    const Stream& stream = primitive.get(SP_CLUSTERS);
    sp_cluster walked;
    for (uint32_t index = 0; index < stream.count; ++index) {
        primitive.types()
            .cluster(stream.type)
            .decode(&stream.params, bytes_of(stream.buffer), index, &walked);
        const SpCluster cluster = sp_compact_cluster(stream.buffer.data(), stream.params, index);
        for (uint32_t v = 0; v < cluster.vertex_count; ++v) {
            const SpVertex vertex = sp_compact_vertex(cluster, stream.params, v);
            ASSERT_EQ(floatBitsToUint(vertex.position), std::bit_cast<uvec3>(walked.positions[v]));
            ASSERT_EQ(vertex.grid, uvec3(walked.grid[0][v], walked.grid[1][v], walked.grid[2][v]));
        }
        for (uint32_t t = 0; t < cluster.triangle_count; ++t) {
            const auto [a, b, c] = walked.triangles[t];
            ASSERT_EQ(sp_compact_triangle(cluster, stream.params, t), uvec3(a, b, c));
        }
    }
}

void expect_same_as_dgf(const Primitive& plain, const std::string& precision, const std::string& own = "") {
    const Primitive compact = through("{use: compact, with: {" + precision + own + "}}", plain);
    validate(compact);
    expect_decoders_to_agree(compact);
    EXPECT_TRUE(triangles_by_value(compact) ==
                triangles_by_value(through("{use: dgf, with: {" + precision + "}}", plain)));
}

TEST(Compact, HoldsTheValuesOfDgfAtAnyScaleAndPlace) {
    for (uint32_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
        std::mt19937 random(seed);
        const auto pick = [&](auto... options) {
            return std::array{options...}[random() % sizeof...(options)];
        };
        Primitive plain = with_random_attributes(random);
        std::vector<float> positions = floats_of(plain, "POSITION");
        const float scale = pick(1.0F, 1.0F, 1e-6F, 1e-30F, 1e-40F, 1e7F, 1e33F);
        const float shift = pick(0.0F, 0.0F, -3.0F, 900.0F, -1e5F);
        for (float& value : positions) {
            value = (value + shift) * scale;
        }
        plain.set(
            plain_stream("POSITION", {SP_FLOAT, 3, 0, 1}, plain.vertex_count(), Buffer::copy_of(positions)));
        const std::string precision =
            pick("bits: 16", "bits: 16", "bits: 12", "bits: 2", "bits: 24", "max_error: 0");
        const std::string own = pick("", "", ", max_triangles: 128", ", max_triangles: 1", ", effort: max");
        SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << precision << own);
        expect_same_as_dgf(plain, precision, own);
    }
}

TEST(Compact, OneTriangleMaySpanAllFloats) {
    constexpr float largest = std::numeric_limits<float>::max();
    for (const float small : {1.0F, 1e-20F, std::numeric_limits<float>::denorm_min()}) {
        expect_same_as_dgf(
            primitive_of(triangles({-largest, small, 0, largest, 0, small, small, 3, small}, {0, 1, 2})),
            "max_error: 0");
    }
}

TEST(Compact, IsSmallerThanDgfAndTheSameAtAnyThreadCount) {
    const auto encoded = [&](size_t threads, const std::string& nodes) {
        const auto limit = limit_threads(threads);
        return through("{use: octahedral}, {use: half-uv}, " + nodes, primitive_of(patch(190)));
    };
    const Buffer compact = encoded(1, "{use: compact}").get(SP_CLUSTERS).buffer;
    EXPECT_TRUE(compact.text() == encoded(4, "{use: compact}").get(SP_PACKED).buffer.text());
    const Primitive blocks = encoded(4, "{use: dgf}, {use: attribute-pack}");
    EXPECT_LT(compact.size(),
              (blocks.get(SP_CLUSTERS).buffer.size() + blocks.get(SP_PACKED).buffer.size()) * 9 / 10);
}

TEST(Compact, StoresAPositionOnceForBothSidesOfASeam) {
    Mesh joined = patch(30, 0, 1, 0.3F);
    Mesh soup = triangles({}, joined.indices);
    for (const uint32_t index : joined.indices) {
        std::copy_n(&joined["POSITION"][3 * size_t{index}], 3, std::back_inserter(soup["POSITION"]));
    }
    std::iota(soup.indices.begin(), soup.indices.end(), 0);
    const Primitive encoded = through("{use: compact}", primitive_of(soup));
    EXPECT_EQ(encoded.vertex_count(), soup.indices.size());
    // Offsets of over 8 bits an axis, and a header.
    EXPECT_LT(encoded.get(SP_CLUSTERS).buffer.size(), encoded.vertex_count() * 3.5);
}

TEST(Compact, AMatrixAttributeKeepsAllAttributesInTheirOwnStreams) {
    Primitive plain = primitive_of(patch(150));
    std::vector<float> matrices(plain.vertex_count() * 4);
    std::iota(matrices.begin(), matrices.end(), 0.0F);
    plain.set(plain_stream("_MATRIX", {SP_FLOAT, 4, 0, 2}, plain.vertex_count(), Buffer::copy_of(matrices)));
    EXPECT_FALSE(through("{use: compact}", plain).find(SP_PACKED));
    expect_same_as_dgf(plain, "bits: 16");
}

TEST(Compact, EachPartDecodesFromItsOwnBytes) {
    Primitive plain = primitive_of(patch(20));
    const std::array<sp_part, 3> parts{{{300}, {0}, {500}}};
    plain.set(
        plain_stream(SP_PARTS, {SP_UINT32, 2, 0, 1}, parts.size(), Buffer::copy_of(parts), SP_PER_PART));
    const Primitive whole = through("{use: compact}", plain);
    const Stream& clusters = whole.get(SP_CLUSTERS);
    std::multiset<std::string> found;
    for (uint32_t first = 0; const sp_part& part : whole.parts()) {
        const auto [params, words] =
            sp::compact::slice(clusters.params, clusters.buffer.bytes(), first, part.cluster_count);
        first += part.cluster_count;
        Primitive alone(whole.types());
        for (Stream stream : whole.streams()) {
            stream.count =
                stream.is_attribute() ? params.words[sp::glsl::sp_compact_vertices] : part.cluster_count;
            stream.params = stream.name == SP_CLUSTERS ? params : stream.params;
            stream.buffer = stream.buffer ? Buffer::copy_of(words) : Buffer();
            alone.set(stream);
        }
        validate(alone);
        EXPECT_EQ(alone.triangle_count(), part.triangle_count);
        found.merge(triangles_by_value(alone));
    }
    EXPECT_TRUE(found == triangles_by_value(whole));
}

TEST(Compact, EveryCutOfItsStreamsIsRefused) {
    const Primitive whole = through("{use: compact}", primitive_of(patch(9)));
    for (const char* name : {SP_CLUSTERS, SP_PACKED}) {
        // The last three bytes of a record may only be there to fill a word.
        for (size_t size = 0; size + 3 < whole.get(name).buffer.size(); ++size) {
            Stream stream = whole.get(name);
            stream.buffer = Buffer::copy_of(stream.buffer.bytes().first(size));
            Primitive cut = whole;
            EXPECT_THROW((cut.set(stream), validate(cut)), Error) << name << " " << size;
        }
    }
}

void expect_bounds_to_hold(const char* node, decltype(&sp::glsl::sp_dgf_bounds) bounds_of) {
    std::uniform_real_distribution<float> unit(-4, 4);
    size_t hidden = 0;
    for (uint32_t seed = 0; seed < 100; ++seed) {
        std::mt19937 random(seed);
        const Stream stream = through(node, primitive_of(random_kind(random))).get(SP_CLUSTERS);
        for (uint32_t i = 0; i < stream.count; ++i) {
            sp_cluster block;
            built_registry()
                .types()
                .cluster(stream.type)
                .decode(&stream.params, bytes_of(stream.buffer), i, &block);
            const sp::glsl::SpBounds bounds = bounds_of(stream.buffer.data(), stream.params, i);
            const glm::vec3 eye{unit(random), unit(random), unit(random)};
            const glm::vec3 away = bounds.center - eye;
            const bool hides =
                dot(away, bounds.cone_axis) > bounds.cone_cutoff * length(away) + bounds.radius;
            hidden += hides ? 1 : 0;
            for (const auto& corners : std::span(block.triangles, block.header.triangle_count)) {
                glm::vec3 p[3];
                for (int c = 0; c < 3; ++c) {
                    p[c] = std::bit_cast<glm::vec3>(block.positions[corners[c]]);
                    ASSERT_TRUE(all(lessThanEqual(abs(p[c] - bounds.center), bounds.extent)));
                }
                ASSERT_TRUE(!hides || dot(cross(p[1] - p[0], p[2] - p[0]), p[0] - eye) >= 0);
            }
        }
    }
    EXPECT_GT(hidden, 10);
}

TEST(Culling, BoundsHoldTheirClustersAndConesHideOnlyBackFaces) {
    expect_bounds_to_hold("{use: dgf}", sp::glsl::sp_dgf_bounds);
    expect_bounds_to_hold("{use: compact}", sp::glsl::sp_compact_bounds);
}

} // namespace
} // namespace scenepress::test
