// Text is UTF-8 everywhere; on Windows a path's narrow form is not.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

namespace scenepress {

inline std::filesystem::path to_path(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

inline std::string to_text(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// Changes ASCII letters only.
inline std::string lower_case(std::string text) {
    for (char& c : text) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return text;
}

/// `extensions` are in lower case, with their dots; the path's may be in any case.
inline bool has_extension(const std::filesystem::path& path,
                          std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, lower_case(to_text(path.extension()))) > 0;
}

} // namespace scenepress
