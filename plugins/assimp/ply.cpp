#include "ply.hpp"

#include "files.hpp"
#include "text_files.hpp"

#include <charconv>
#include <sstream>

namespace formats {
namespace {

struct Property {
    std::string name;
    size_t size;
    size_t length_size; ///< 0 unless it is a list
};

struct Element {
    std::string name;
    size_t count = 0;
    std::vector<Property> properties;
};

struct Header {
    std::string format;
    std::vector<Element> elements;
    size_t lines = 0;
};

size_t size_of(const std::string& type) {
    if (type.ends_with("char") || type.ends_with('8')) {
        return 1;
    }
    if (type.ends_with("short") || type.ends_with("16")) {
        return 2;
    }
    return type == "double" || type.ends_with("64") ? 8 : 4;
}

Property parse_property(std::istream& words) {
    std::string type;
    std::string length_type;
    std::string name;
    if (words >> type && type == "list") {
        words >> length_type >> type;
    }
    words >> name;
    return {name, size_of(type), length_type.empty() ? 0 : size_of(length_type)};
}

Header take_header(std::string_view& rest) {
    Header header;
    for (std::string keyword; keyword != "end_header"; ++header.lines) {
        if (rest.empty()) {
            throw sp::Error("not a PLY file: it has no `end_header` line");
        }
        std::istringstream words{std::string(take_line(rest))};
        keyword.clear();
        words >> keyword;
        if (keyword == "format") {
            words >> header.format;
        } else if (keyword == "element") {
            Element& element = header.elements.emplace_back();
            words >> element.name >> element.count;
        } else if (keyword == "property" && !header.elements.empty()) {
            header.elements.back().properties.push_back(parse_property(words));
        } else if (keyword.find("property") != keyword.npos || keyword.find("element") != keyword.npos) {
            throw sp::Error("line " + std::to_string(header.lines + 1) + ": not a line of a PLY header");
        }
    }
    std::erase_if(header.elements, [](const Element& element) { return element.properties.empty(); });
    return header;
}

sp::Error cut_short(const Element& element, size_t index) {
    return sp::Error("the file ends at " + text_of(element.name) + " " + std::to_string(index) + " of " +
                     std::to_string(element.count));
}

void check_binary(const Header& header, std::string_view body) {
    const bool big_endian = header.format == "binary_big_endian";
    size_t at = 0;
    for (const Element& element : header.elements) {
        for (size_t index = 0; index < element.count; ++index) {
            for (const Property& property : element.properties) {
                uint32_t length = property.length_size == 0;
                for (size_t i = 0; i < property.length_size && at + property.length_size <= body.size();
                     ++i) {
                    length = length << 8 |
                             static_cast<uint8_t>(body[at + (big_endian ? i : property.length_size - 1 - i)]);
                }
                at += property.length_size + length * property.size;
            }
            if (at > body.size()) {
                throw cut_short(element, index);
            }
        }
    }
}

/// Empty at the end of the line, or if the next word is no number.
std::string_view take_number(std::string_view& line) {
    const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
    const auto begin = std::ranges::find_if_not(line, is_blank);
    const auto end = std::find_if(begin, line.end(), is_blank);
    line = {end, line.end()};
    // Letters may spell an exponent, NaN or infinity.
    const bool is_number =
        std::all_of(begin, end, [](char c) { return c >= '+' && c <= 'z'; }) &&
        (begin == end || *begin <= '9' || std::string_view("nNiI").find(*begin) != std::string_view::npos);
    return is_number ? std::string_view(begin, end) : std::string_view();
}

bool holds_row(std::string_view line, const Element& element) {
    for (const Property& property : element.properties) {
        const std::string_view first = take_number(line);
        size_t more = 0;
        if (property.length_size) {
            std::from_chars(first.data(), first.data() + first.size(), more);
        }
        while (more > 0 && !take_number(line).empty()) {
            --more;
        }
        const bool may_be_absent = property.length_size && line.empty() && element.name == "vertex";
        if ((first.empty() && !may_be_absent) || more > 0) {
            return false;
        }
    }
    return true;
}

void check_text(const Header& header, std::string_view body) {
    size_t line_number = header.lines;
    for (const Element& element : header.elements) {
        for (size_t index = 0; index < element.count;) {
            if (body.empty()) {
                throw cut_short(element, index);
            }
            const std::string_view line = take_line(body);
            ++line_number;
            if (!line.empty() && !holds_row(line, element)) {
                throw sp::Error("line " + std::to_string(line_number) + ": not the numbers of one " +
                                text_of(element.name) + " with spaces between them");
            }
            index += !line.empty();
        }
    }
}

bool is_index_list(const Property& property) {
    return property.length_size && (property.name == "vertex_indices" || property.name == "vertex_index");
}

void note_unread(const sp::Call& call, const Element& element) {
    const std::string_view read =
        element.name == "vertex" ? " x y z nx ny nz red green blue alpha r g b diffuse_red diffuse_green "
                                   "diffuse_blue diffuse_alpha u v s t tx ty texture_u texture_v "
                                 : " vertex_index vertex_indices texcoord material_index ";
    for (const Property& property : element.properties) {
        call.note(text_of(element.name + " property left out: " + property.name),
                  element.count > 0 && element.name != "material" &&
                      read.find(' ' + property.name + ' ') == std::string_view::npos);
    }
}

} // namespace

void check_ply(const sp::Call& call, std::string_view file) {
    const Header header = take_header(file);
    (header.format == "ascii" ? check_text : check_binary)(header, file);
    for (const Element& element : header.elements) {
        if (element.name == "face" && element.count > 0 &&
            std::ranges::none_of(element.properties, is_index_list)) {
            throw sp::Error("its faces have no `property list` named `vertex_indices`");
        }
        note_unread(call, element);
    }
}

} // namespace formats
