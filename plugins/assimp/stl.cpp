#include "stl.hpp"

#include "geometry.hpp"
#include "text_files.hpp"

#include <array>
#include <atomic>
#include <cstring>

namespace formats {
namespace {

constexpr size_t header_size = 84;
constexpr size_t facet_size = 50;

struct Facet {
    glm::vec3 normal;
    std::array<glm::vec3, 3> corners;
};

/// The file must hold a whole header.
uint32_t declared_count(std::string_view file) {
    uint32_t count = 0;
    std::memcpy(&count, &file[header_size - sizeof(count)], sizeof(count));
    return count;
}

size_t binary_size(std::string_view file) {
    if (file.size() < header_size) {
        throw sp::Error("the file ends after " + std::to_string(file.size()) + " bytes, within its header");
    }
    const uint32_t count = declared_count(file);
    const size_t size = header_size + facet_size * count;
    // With room for another triangle, it is more likely the count that is wrong.
    if (file.size() < size ||
        (file.size() >= size + facet_size && file.find_first_not_of('\0', size) != file.npos)) {
        throw sp::Error("its header declares " + std::to_string(count) + " triangles, which take " +
                        std::to_string(size) + " bytes, but the file has " + std::to_string(file.size()));
    }
    return size;
}

/// A file that stops between facets passes, since some exporters write no `endsolid`.
void check_text_end(std::string_view file) {
    constexpr size_t tail_size = 4096;
    const std::string tail = lower_case(file.substr(file.size() - std::min(file.size(), tail_size)));
    bool is_in_facet = false;
    std::string_view previous;
    for (std::string_view rest = tail, word; !(word = take_word(rest)).empty(); previous = word) {
        if (word == "solid" || word == "endsolid") {
            take_line(rest); // its name
        }
        if (word == "endfacet" || word == "endsolid") {
            is_in_facet = false;
        } else if (word == "facet" || (previous == "endfacet" && word[0] == 'f')) {
            is_in_facet = true;
        }
    }
    if (is_in_facet) {
        size_t lines = 0;
        for (; !file.empty(); ++lines) {
            take_line(file);
        }
        throw sp::Error("line " + std::to_string(lines) + ": the file ends within a facet");
    }
}

} // namespace

bool is_text_stl(std::string_view file) {
    if (file.size() >= header_size && file.size() == header_size + facet_size * declared_count(file)) {
        return false;
    }
    const std::string head = lower_case(file.substr(0, 512));
    const bool is_utf16 = head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF");
    return is_utf16 || head.find('\0') == head.npos || head.find("endfacet") != head.npos;
}

sp::Buffer whole_stl(const sp::Buffer& file) {
    if (!is_text_stl(file.text())) {
        return file.slice(0, binary_size(file.text()));
    }
    check_text_end(file.text());
    return file;
}

std::optional<sp::Primitive> read_plain_stl(const sp::Call& call, std::string_view file) {
    const uint32_t count = file.size() > header_size ? declared_count(file) : 0;
    if (count == 0 || count > UINT32_MAX / 3 || file.size() != header_size + facet_size * count ||
        file.substr(0, header_size).find("COLOR=") != std::string_view::npos) {
        return std::nullopt;
    }

    const sp::Array<glm::vec3> positions(size_t{3} * count);
    const sp::Array<glm::vec3> normals(positions.size());
    const sp::Array<uint32_t> indices(positions.size());
    std::atomic<bool> has_colours = false;
    std::atomic<size_t> repaired = 0;
    sp::parallel_for(count, 1 << 14, [&](size_t begin, size_t end) {
        size_t zeros = 0;
        for (size_t i = begin; i < end; ++i) {
            const char* bytes = &file[header_size + facet_size * i];
            Facet facet;
            std::memcpy(&facet, bytes, sizeof(facet));
            if (bytes[facet_size - 1] & 0x80) {
                has_colours.store(true, std::memory_order_relaxed);
            }
            glm::vec3 normal = unit(facet.normal);
            if (normal == glm::vec3(0)) {
                zeros += 3;
                normal = face_normal(facet.corners[0], facet.corners[1], facet.corners[2]);
            }
            for (size_t vertex = 3 * i; vertex < 3 * i + 3; ++vertex) {
                positions[vertex] = facet.corners[vertex - 3 * i];
                normals[vertex] = normal == glm::vec3(0) ? last_resort_normal : normal;
                indices[vertex] = static_cast<uint32_t>(vertex);
            }
        }
        repaired += zeros;
    });
    if (has_colours) {
        return std::nullopt;
    }

    call.note("zero normals repaired", repaired);
    sp::Primitive primitive = call.create_primitive();
    primitive.set_floats("POSITION", positions);
    primitive.set_floats("NORMAL", normals);
    primitive.set_indices(indices.buffer());
    return primitive;
}

} // namespace formats
