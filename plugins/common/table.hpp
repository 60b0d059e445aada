// Text for a node's findings.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <vector>

namespace common {

/// To `precision` significant digits, or decimals for the fixed format.
inline std::string number(double value, int precision = 4,
                          std::chars_format format = std::chars_format::general) {
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format, precision).ptr};
}

using Table = std::vector<std::vector<std::string>>;

/// The first column is aligned left and the others right. No row is longer than the first.
inline std::string table_text(const Table& rows) {
    std::vector<size_t> widths(rows.front().size());
    for (const auto& row : rows) {
        for (size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    std::string text;
    for (const auto& row : rows) {
        text += row[0] + std::string(widths[0] - row[0].size(), ' ');
        for (size_t column = 1; column < row.size(); ++column) {
            text += std::string(2 + widths[column] - row[column].size(), ' ') + row[column];
        }
        text.resize(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

} // namespace common
