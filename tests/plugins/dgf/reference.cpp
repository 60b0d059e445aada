#include "reference.hpp"

#include <bitset>
#include <cmath>
#include <stdexcept>

namespace scenepress::test {
namespace {

void require(bool rule, const char* name) {
    if (!rule) {
        throw std::runtime_error(name);
    }
}

/// Remembers which bits have a meaning, since all the others must be zero.
class Bits {
public:
    explicit Bits(std::span<const std::byte, 128> bytes) : bytes_(bytes) {}

    uint32_t at(uint32_t first, uint32_t width) {
        uint32_t value = 0;
        for (uint32_t i = 0; i < width; ++i) {
            require(first + i < 1024 && !read_[first + i], "fields overlap");
            read_[first + i] = true;
            value |= bit(first + i) << i;
        }
        return value;
    }

    uint32_t next(uint32_t width) { return at((front += width) - width, width); }
    uint32_t next_from_back(uint32_t width) { return at(back_ -= width, width); }
    int32_t next_anchor() { return static_cast<int32_t>(next(24) << 8) >> 8; }

    void require_zero_padding() const {
        for (uint32_t i = 0; i < 1024; ++i) {
            require(read_[i] || bit(i) == 0, "padding is not zero");
        }
    }

    uint32_t front = 0;

private:
    uint32_t bit(uint32_t i) const { return std::to_integer<uint32_t>(bytes_[i / 8]) >> i % 8 & 1; }

    std::span<const std::byte, 128> bytes_;
    std::bitset<1024> read_;
    uint32_t back_ = 1024;
};

std::vector<uint32_t> read_indices(Bits& bits, uint32_t triangles, uint32_t vertices, uint32_t reuse_width) {
    std::vector<uint32_t> controls{0};
    while (controls.size() < triangles) {
        controls.push_back(bits.next_from_back(2));
    }
    const uint32_t reuse_start = bits.front;
    uint32_t introduced = 0;
    const auto next_index = [&] {
        if (introduced < 3 || bits.next_from_back(1) != 0) {
            return introduced++;
        }
        const uint32_t reused = bits.next(reuse_width);
        require(reused < introduced, "a vertex is reused before its first use");
        return reused;
    };

    std::vector<uint32_t> indices;
    for (size_t t = 0; t < triangles; ++t) {
        // A backtrack takes the edge that the triangle before it passed over.
        const bool backtrack = controls[t] == 3;
        require(!backtrack || controls[t - 1] == 1 || controls[t - 1] == 2, "a backtrack is not legal here");
        const uint32_t edge = backtrack ? 3 - controls[t - 1] : controls[t];
        const size_t from = 3 * (t - (backtrack ? 2 : 1));
        const uint32_t a = edge == 0 ? next_index() : indices[from + (edge == 1 ? 2 : 0)];
        const uint32_t b = edge == 0 ? next_index() : indices[from + (edge == 1 ? 1 : 2)];
        indices.insert(indices.end(), {a, b, next_index()});
    }
    require(introduced == vertices, "the strip does not introduce the header's vertices");
    require(bits.front - reuse_start <= 24 * 8, "the reuse buffer is over 24 bytes");
    return indices;
}

} // namespace

ReferenceBlock read_conforming(std::span<const std::byte, 128> block) {
    Bits bits(block);
    ReferenceBlock result;
    require(bits.next(8) == 6, "the magic number is wrong");
    const uint32_t reuse_width = bits.next(2) + 3;
    const uint32_t vertices = bits.next(6) + 1;
    const uint32_t triangles = bits.next(6) + 1;
    bits.next(10);
    const auto exponent = static_cast<int>(bits.next(8));
    require(exponent >= 1 && exponent <= 232, "the exponent is out of range");
    std::array<int32_t, 3> anchor{};
    std::array<uint32_t, 3> widths{};
    anchor[0] = bits.next_anchor();
    widths[0] = bits.next(4) + 1;
    widths[1] = bits.next(4) + 1;
    anchor[1] = bits.next_anchor();
    widths[2] = bits.next(4) + 1;
    require(bits.next(4) == 0, "there is a palette");
    anchor[2] = bits.next_anchor();
    require((widths[0] + widths[1] + widths[2]) % 4 == 0, "a vertex is not a multiple of 4 bits");
    result.primitive_id_base = bits.next(29);
    const bool has_user_data = bits.next(1) != 0;
    bits.front += 2;
    result.user_data = has_user_data ? bits.next(32) : 0;

    const uint32_t vertex_start = bits.front;
    for (uint32_t i = 0; i < 3 * vertices; ++i) {
        const int32_t steps = anchor[i % 3] + static_cast<int32_t>(bits.next(widths[i % 3]));
        result.positions.push_back(std::ldexp(static_cast<float>(steps), exponent - 127));
    }
    bits.front = (bits.front + 7) / 8 * 8;
    require(bits.front - vertex_start <= 96 * 8, "the vertices are over 96 bytes");
    result.indices = read_indices(bits, triangles, vertices, reuse_width);
    bits.require_zero_padding();
    return result;
}

} // namespace scenepress::test
