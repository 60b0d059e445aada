// Text formats as people and exporters write them, put in the form that Assimp expects.
#pragma once

#include "edits.hpp"

namespace formats {

/// Takes a line and its end, which may be LF, CRLF or CR, off the front of `rest`.
std::string_view take_line(std::string_view& rest);

/// The same for OBJ, where a backslash joins the next line to this one. Counts the lines that it takes.
std::string_view take_statement(std::string_view& rest, size_t& line_number);

/// Empty at the end of the line. A backslash, with which OBJ joins lines, counts as a space.
inline std::string_view take_word(std::string_view& line) {
    const auto is_blank = [](char c) { return static_cast<uint8_t>(c) <= ' ' || c == '\\'; };
    const auto begin = std::ranges::find_if_not(line, is_blank);
    const auto end = std::ranges::find_if(begin, line.end(), is_blank);
    line = {end, line.end()};
    return {begin, end};
}

/// Takes a line's first word, and removes its indentation.
inline std::string_view take_keyword(std::string_view& line, Edits& edits) {
    const std::string_view whole = line;
    const std::string_view keyword = take_word(line);
    if (!keyword.empty() && keyword.data() != whole.data()) {
        edits.replace(whole.substr(0, keyword.data() - whole.data()), "");
    }
    return keyword;
}

inline std::string lower_case(std::string_view text) {
    std::string small(text);
    std::ranges::transform(small, small.begin(), [](unsigned char c) { return std::tolower(c); });
    return small;
}

inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// By its start, which may be that of NaN or infinity. Assimp refuses most of what could follow.
inline bool looks_like_number(std::string_view word) {
    return !word.empty() && (is_digit(word[0]) || word[0] == '-' ||
                             std::string_view("+.nNiI").find(word[0]) != std::string_view::npos);
}

/// Accepts what Assimp does, such as a decimal comma, but keeps double precision.
double number_of(std::string_view word);

/// Mostly `file` itself. Throws for a damaged OBJ line or a cut STL file, which Assimp would pass over.
sp::Buffer in_plain_form(const sp::Buffer& file, std::string_view extension);

} // namespace formats
