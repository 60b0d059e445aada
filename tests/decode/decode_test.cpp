#include "files.hpp"
#include "scenepress/scene/levels.hpp"
#include "scenepress/shaders/portable.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <random>
#include <thread>

namespace scenepress::test {
namespace {

using testing::ElementsAre;

/// The attributes of each corner in turn.
using Corners = std::vector<float>;

struct Wanted {
    const char* name;
    uint32_t components;
};

/// Not in the order of the streams, and with TANGENT before the NORMAL that it needs.
std::vector<Wanted> wanted_of(const Primitive& primitive) {
    std::vector<Wanted> all{{"TANGENT", 4}, {"TEXCOORD_0", 2}, {"POSITION", 3}, {"NORMAL", 3}};
    all.erase(all.begin(), all.begin() + (primitive.find("TANGENT") ? 0 : 1));
    return all;
}

Corners corners_of(const Primitive& primitive) {
    std::vector<std::pair<std::vector<float>, uint32_t>> columns;
    for (const auto& [name, components] : wanted_of(primitive)) {
        columns.emplace_back(floats_of(primitive, name), components);
    }
    Corners corners;
    for (const uint32_t index : indices_of(primitive)) {
        for (const auto& [values, components] : columns) {
            corners.insert(corners.end(), &values[index * components],
                           &values[index * components] + components);
        }
    }
    return corners;
}

/// Decodes into interleaved vertices, and sees that the gaps and the ends stay as they were.
template <class Index>
void append(const sp_geometry* geometry, sp_unit unit, uint32_t number, const std::vector<Wanted>& wanted,
            Corners& corners) {
    constexpr size_t row = 13;
    constexpr uint32_t base = 7;
    sp_extent extent{};
    ASSERT_EQ(sp_geometry_measure(geometry, unit, number, &extent), SP_OK) << sp_decode_error();
    std::vector<float> vertices((extent.vertex_count + 1) * row, -9);
    std::vector<Index> indices(extent.index_count + 1, 1);
    std::vector<sp_vertex_output> attributes;
    size_t used = 0;
    for (const auto& [name, components] : wanted) {
        attributes.push_back({name, &vertices[used], row * sizeof(float), SP_FLOAT, components});
        used += components;
    }
    const sp_output output{attributes.data(), attributes.size(), indices.data(), sizeof(Index), base};
    ASSERT_EQ(sp_geometry_decode(geometry, unit, number, &output), SP_OK) << sp_decode_error();
    EXPECT_EQ(indices.back(), 1);
    EXPECT_EQ(std::ranges::count(vertices, -9), vertices.size() - used * extent.vertex_count);
    for (const Index index : std::span(indices).first(extent.index_count)) {
        ASSERT_LT(index - base, extent.vertex_count);
        corners.insert(corners.end(), &vertices[(index - base) * row],
                       &vertices[(index - base) * row + used]);
    }
}

TEST(DecodeLibrary, PrimitivesPartsAndClustersAreTheHostsTriangles) {
    for (const std::string& nodes : forms) {
        SCOPED_TRACE(nodes);
        const Sample sample(nodes);
        const Opened geometry = sample.open();
        ASSERT_TRUE(geometry) << sp_decode_error();
        const std::vector<Wanted> wanted = wanted_of(sample.primitive());
        const Corners expected = corners_of(sample.primitive());
        Corners whole;
        append<uint32_t>(geometry.get(), SP_UNIT_PRIMITIVE, 0, wanted, whole);
        EXPECT_TRUE(whole == expected);

        Corners parts;
        Corners opened_alone;
        for (uint32_t part = 0; part < sp_encoded_part_count(&sample.encoded); ++part) {
            append<uint16_t>(geometry.get(), SP_UNIT_PART, part, wanted, parts);
            if (const Opened alone = own(sp_geometry_open_part(&sample.encoded, part, nullptr))) {
                append<uint16_t>(alone.get(), SP_UNIT_PRIMITIVE, 0, wanted, opened_alone);
            }
        }
        EXPECT_TRUE(parts == expected);
        EXPECT_TRUE(opened_alone == (nodes.ends_with(coded) ? expected : Corners()));

        Corners clusters;
        for (uint32_t i = 0; i < sp_geometry_describe(geometry.get())->clusters.clusters; ++i) {
            append<uint8_t>(geometry.get(), SP_UNIT_CLUSTER, i, wanted, clusters);
        }
        EXPECT_TRUE(clusters == (sample.primitive().find(SP_CLUSTERS) ? expected : Corners()));
    }
}

TEST(DecodeLibrary, TightPositionsStopAtTheirEnd) {
    for (const char* nodes : {"{use: dgf}, ", "{use: compact}, "}) {
        const Sample sample(nodes);
        std::vector<float> expected = floats_of(sample.primitive(), "POSITION");
        std::vector<float> positions(expected.size() + 200, -9);
        expected.resize(positions.size(), -9);
        const sp_vertex_output attribute{"POSITION", positions.data(), 0, SP_FLOAT, 3};
        const sp_output output{&attribute, 1};
        EXPECT_EQ(sp_geometry_decode(sample.open().get(), SP_UNIT_PRIMITIVE, 0, &output), SP_OK);
        EXPECT_TRUE(positions == expected);
    }
}

TEST(DecodeLibrary, GivesShadersTheHostsStreams) {
    for (const std::string& nodes : {forms[4], forms[5], forms.back()}) {
        const Sample sample(nodes);
        const Opened geometry = sample.open();
        for (const Stream& stream : sample.primitive().streams()) {
            const sp_geometry_stream& given = *sp_geometry_find(geometry.get(), stream.name.c_str());
            EXPECT_EQ(given.type, stream.type);
            EXPECT_TRUE(std::string_view(static_cast<const char*>(given.bytes.data), given.bytes.size) ==
                        stream.buffer.text());
            EXPECT_EQ(given.layout.field_count,
                      stream.is_attribute() ? sample.primitive().layout(stream).field_count : 0);
        }
        std::vector<uint32_t> words(sp_geometry_gpu_data(geometry.get(), nullptr));
        sp_geometry_gpu_data(geometry.get(), words.data());
        EXPECT_TRUE(words == gpu_data_of(sample.primitive()));
    }
}

TEST(DecodeLibrary, CutsAsTheHostDoes) {
    Sample sample(forms.back());
    const auto parts = hierarchy_of(sample.primitive());
    ASSERT_GT(sp::hierarchy::level_count(parts), 2);
    std::vector<uint32_t> chosen(parts.size());
    size_t count = 0;
    for (const sp::hierarchy::Part& part : parts) {
        for (const float error : {part.error, part.error * 0.99F}) {
            ASSERT_EQ(sp_encoded_cut(&sample.encoded, error, chosen.data(), &count), SP_OK);
            EXPECT_EQ(std::vector(chosen.data(), chosen.data() + count), sp::hierarchy::cut_at(parts, error));
        }
    }
    EXPECT_EQ(sp_encoded_cut(&sample.encoded, NAN, chosen.data(), &count), SP_FAILED);
    std::vector<sp::hierarchy::Part> broken(parts.begin(), parts.end());
    broken[0].parent = 1 << 20;
    sample.stream("hierarchy").bytes.data = broken.data();
    EXPECT_EQ(sp_encoded_cut(&sample.encoded, 0, chosen.data(), &count), SP_FAILED);
    EXPECT_STREQ(sp_decode_error(), "hierarchy: part 0: it is no child of its parent");
}

/// Decodes one attribute of some points.
template <class Result, class Value>
std::vector<Result> converted(const std::vector<Value>& values, const sp_params& own_format,
                              sp_format format) {
    const size_t count = values.size() / own_format.words[1];
    const sp_encoded_stream stream{
        "_A", SP_PLAIN, nullptr, own_format, count, 0, {values.data(), values.size() * sizeof(Value)}};
    const sp_encoded encoded{&stream, 1};
    std::vector<Result> result(count * format.components);
    const sp_vertex_output attribute{
        "_A", result.data(), 0, format.component_type, format.components, format.normalized};
    const sp_output output{&attribute, 1};
    const sp_status status =
        sp_geometry_decode(own(sp_geometry_open(&encoded, nullptr)).get(), SP_UNIT_PRIMITIVE, 0, &output);
    return status == SP_OK ? result : std::vector<Result>();
}

TEST(DecodeLibrary, RoundsAndClampsToTheCallersFormat) {
    const std::vector<float> values{0.5F, -2, 1e9F, -0.25F};
    constexpr sp_params pairs{{SP_FLOAT, 2, 0, 1}};
    EXPECT_THAT(converted<int8_t>(values, pairs, {SP_INT8, 2, 1}), ElementsAre(64, -127, 127, -32));
    EXPECT_THAT(converted<int16_t>(values, pairs, {SP_INT16, 2, 0}), ElementsAre(1, -2, 32767, 0));
    EXPECT_THAT(converted<uint8_t>(values, pairs, {SP_UINT8, 4, 1}),
                ElementsAre(128, 0, 0, 255, 255, 0, 0, 255));
    EXPECT_THAT(converted<uint16_t>(values, pairs, {SP_UINT16, 1, 1}), ElementsAre(32768, 65535));
    EXPECT_THAT(converted<uint32_t>(values, pairs, {SP_UINT32, 1, 1}), ElementsAre(1U << 31, UINT32_MAX));
    EXPECT_THAT(converted<uint16_t>(values, pairs, {SP_HALF_FLOAT, 2}),
                ElementsAre(0x3800, 0xc000, 0x7bff, 0xb400));

    const std::vector<uint32_t> beyond_floats{16777217, 1, 2, 3};
    EXPECT_EQ(converted<uint32_t>(beyond_floats, {{SP_UINT32, 1, 0, 1}}, {SP_UINT32, 1}), beyond_floats);
    EXPECT_EQ(converted<float>(values, {{SP_FLOAT, 4, 0, 2}}, {SP_FLOAT, 4}), values);
    EXPECT_THAT(converted<float>(values, {{SP_FLOAT, 4, 0, 2}}, {SP_FLOAT, 3}), ElementsAre());
    EXPECT_STREQ(sp_decode_error(), "_A: a matrix decodes only to its own format");
}

TEST(DecodeLibrary, NamesWhatIsWrongWithStreams) {
    Sample sample(rounded + "{use: compact}, ");
    const auto refusal = [&](const auto& change) {
        const std::vector<sp_encoded_stream> before = sample.streams;
        change(sample.stream("clusters"));
        std::string error = sample.open() ? "no error" : sp_decode_error();
        std::ranges::copy(before, sample.streams.begin());
        return error;
    };
    EXPECT_EQ(refusal([](auto& s) { s.type = "acme.strips/1"; }),
              "clusters: the decode library has no cluster type `acme.strips/1`");
    EXPECT_EQ(refusal([](auto& s) { s.name = "NORMAL"; }), "NORMAL: is listed twice");
    EXPECT_EQ(refusal([](auto& s) { s.name = nullptr; }), "a stream has no name or no type");
    EXPECT_EQ(refusal([](auto& s) { s.bytes = {}; }), "clusters: the stream is too short for its clusters");
    EXPECT_EQ(refusal([](auto& s) { s.decoded_bytes = 1; }), "bytes are coded, but no codec is named");
    EXPECT_HOLDS(refusal([](auto& s) { s.bytes.size -= 64; }), ": the directory puts it outside the records");
    EXPECT_HOLDS(refusal([](auto& s) { s.domain = "edge"; }), "clusters: `domain` must be");

    const sp_bytes bytes = sample.stream("clusters").bytes;
    std::vector<char> moved(bytes.size + 1);
    std::memcpy(&moved[1], bytes.data, bytes.size);
    EXPECT_EQ(refusal([&](auto& s) { s.bytes.data = &moved[1]; }), "no error");
}

TEST(DecodeLibrary, NamesWhatIsWrongWithAnOutput) {
    const Sample sample("{use: dgf}, ");
    const Opened geometry = sample.open();
    std::vector<float> room(1 << 16);
    const auto refusal = [&](sp_unit unit, uint32_t number, sp_vertex_output attribute, uint32_t index_size) {
        attribute.data = room.data();
        const sp_output output{&attribute, 1, room.data(), index_size};
        return sp_geometry_decode(geometry.get(), unit, number, &output) == SP_OK ? "no error"
                                                                                  : sp_decode_error();
    };
    const sp_vertex_output good{"NORMAL", nullptr, 0, SP_FLOAT, 3};
    EXPECT_STREQ(refusal(SP_UNIT_PART, 1, good, 4), "there is no part 1, of 1");
    EXPECT_HOLDS(refusal(SP_UNIT_CLUSTER, 999, good, 4), "there is no cluster 999, of ");
    EXPECT_HOLDS(refusal(SP_UNIT_PART, 0, good, 1), "indices of 8 bits cannot number ");
    EXPECT_STREQ(refusal(SP_UNIT_PART, 0, good, 3), "indices must have 1, 2 or 4 bytes");
    EXPECT_STREQ(refusal(SP_UNIT_PART, 0, {"COLOR_0"}, 4), "COLOR_0: there is no such attribute");
    EXPECT_STREQ(refusal(SP_UNIT_PART, 0, {"clusters"}, 4), "clusters: there is no such attribute");
    EXPECT_HOLDS(refusal(SP_UNIT_PART, 0, {"NORMAL", nullptr, 0, SP_FLOAT, 5}, 4), "1 to 4 components");
    EXPECT_HOLDS(refusal(SP_UNIT_PART, 0, {"NORMAL", nullptr, 8, SP_FLOAT, 3}, 4),
                 "stride is less than its size");
}

TEST(DecodeLibrary, ThreadsShareAGeometryAndKeepTheirErrors) {
    const Sample sample(forms.back());
    const Opened geometry = sample.open();
    const std::vector<Wanted> wanted = wanted_of(sample.primitive());
    std::array<Corners, 2> results;
    sp_extent extent{};
    sp_geometry_measure(geometry.get(), SP_UNIT_PRIMITIVE, 5, &extent);
    std::thread other([&] {
        sp_geometry_measure(geometry.get(), SP_UNIT_PRIMITIVE, 6, &extent);
        append<uint32_t>(geometry.get(), SP_UNIT_PRIMITIVE, 0, wanted, results[0]);
    });
    append<uint32_t>(geometry.get(), SP_UNIT_PRIMITIVE, 0, wanted, results[1]);
    other.join();
    EXPECT_TRUE(results[0] == results[1]);
    EXPECT_STREQ(sp_decode_error(), "there is no primitive 5, of 1");
}

TEST(DecodeLibrary, DamagedStreamsAreRefusedOrDecodeWithinTheirBounds) {
    std::mt19937 random(1);
    size_t refused = 0;
    for (const std::string& nodes : forms) {
        Sample sample(nodes);
        for (int round = 0; round < 200; ++round) {
            sp_encoded_stream& stream = sample.streams[random() % sample.streams.size()];
            const sp_encoded_stream before = stream;
            const auto* first = static_cast<const uint8_t*>(stream.bytes.data);
            std::vector<uint8_t> bytes(first, first + stream.bytes.size);
            if (round % 4 == 0 || bytes.empty()) {
                stream.params.words[random() % 8] ^= 1U << random() % 10;
            } else {
                bytes[random() % bytes.size()] ^= 1U << random() % 8;
                stream.bytes.data = bytes.data();
            }
            if (const Opened geometry = sample.open()) {
                Corners corners;
                append<uint32_t>(geometry.get(), SP_UNIT_PART, 0, {{"POSITION", 3}, {"NORMAL", 3}}, corners);
            } else {
                ++refused;
            }
            stream = before;
        }
    }
    EXPECT_GT(refused, 500);
}

} // namespace
} // namespace scenepress::test
