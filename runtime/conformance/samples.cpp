#include "samples.hpp"

#include "scenepress/scene/error.hpp"

#include <scenepress/sdk/fields.hpp>

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <random>
#include <set>

namespace scenepress::conformance {
namespace {

constexpr size_t most_parameter_sets = 8;
constexpr size_t parameter_guesses = 4096;
constexpr size_t element_guesses = 4096;

std::vector<sp_params> allowed_parameters(const sp_attribute_type& type, std::mt19937& random) {
    std::set<std::array<uint32_t, SP_PARAM_WORDS>> found;
    for (size_t guess = 0; guess < parameter_guesses && found.size() < most_parameter_sets; ++guess) {
        sp_params params{};
        std::generate_n(params.words, guess % 5, [&] { return random() % (random() % 2 == 0 ? 5 : 33); });
        if (sp_layout layout{}; type.layout(&params, &layout) == SP_OK) {
            found.insert(std::to_array(params.words));
        }
    }
    std::vector<sp_params> sets(found.size());
    std::ranges::transform(found, sets.begin(),
                           [](const auto& words) { return std::bit_cast<sp_params>(words); });
    return sets;
}

/// Starts with all bits clear and all bits set.
Stream valid_elements(const TypeRegistry& types, Stream stream, std::mt19937& random) {
    Primitive holder(types);
    holder.set(stream); // checks the layout
    const sp_layout layout = holder.layout(stream);
    const auto validator = types.attribute(stream.type).validate;
    std::vector<std::byte> bytes;
    std::vector<std::byte> element(layout.stride);
    for (size_t guess = 0; guess < element_guesses; ++guess) {
        std::ranges::generate(element,
                              [&] { return static_cast<std::byte>(guess < 2 ? guess * 255 : random()); });
        uint32_t fields[1][4];
        sp::read_fields(element, layout, 0, 1, fields);
        if (!validator || validator(&stream.params, fields, 1) == SP_OK) {
            bytes.insert(bytes.end(), element.begin(), element.end());
        }
    }
    stream.count = bytes.size() / layout.stride;
    stream.buffer = Buffer::copy_of(bytes);
    return stream;
}

Stream unit_vectors(std::string name, size_t count, std::mt19937& random) {
    std::normal_distribution<float> normal;
    std::vector<glm::vec3> vectors(count);
    std::ranges::generate(
        vectors, [&] { return glm::normalize(glm::vec3{normal(random), normal(random), normal(random)}); });
    return plain_stream(std::move(name), {SP_FLOAT, 3, 0, 1}, count, Buffer::copy_of(vectors));
}

Primitive with_flipped_bit(Primitive primitive, Stream stream, size_t bit) {
    std::vector<std::byte> bytes(stream.buffer.bytes().begin(), stream.buffer.bytes().end());
    bytes[bit / 8] ^= static_cast<std::byte>(1 << bit % 8);
    stream.buffer = Buffer::copy_of(bytes);
    primitive.set(std::move(stream));
    return primitive;
}

} // namespace

Primitives random_elements(const TypeRegistry& types, const sp_attribute_type& type) {
    std::mt19937 random;
    Primitives primitives;
    for (const sp_params& params : allowed_parameters(type, random)) {
        const Stream stream = valid_elements(types, {"_VALUE", type.id, params}, random);
        Primitive points(types, 0);
        points.set(stream);
        if (type.base) {
            points.set(unit_vectors(type.base, stream.count, random));
        }
        if (stream.count > 0) {
            primitives.push_back(std::make_shared<Primitive>(std::move(points)));
        }
    }
    return primitives;
}

Primitives valid_mutants(const Primitive& primitive, size_t attempts) {
    std::vector<Stream> encoded;
    std::ranges::copy_if(primitive.streams(), std::back_inserter(encoded),
                         [](const Stream& stream) { return !stream.is_plain() && stream.buffer.size() > 0; });
    std::mt19937_64 random;
    Primitives mutants;
    for (size_t i = 0; i < attempts && !encoded.empty(); ++i) {
        const Stream& stream = encoded[i % encoded.size()];
        auto mutant = std::make_shared<Primitive>(
            with_flipped_bit(primitive, stream, random() % (stream.buffer.size() * 8)));
        try {
            validate(*mutant);
        } catch (const Error&) {
            continue;
        }
        mutants.push_back(std::move(mutant));
    }
    return mutants;
}

} // namespace scenepress::conformance
