#include "scenepress/gltf/uri.hpp"

#include "scenepress/io/utf8.hpp"
#include "scenepress/scene/error.hpp"

#include <array>
#include <charconv>

namespace scenepress::gltf {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

Buffer decode_base64(std::string_view text) {
    static constexpr auto values = [] {
        std::array<int8_t, 256> table{};
        table.fill(-1);
        for (size_t i = 0; i < base64_digits.size(); ++i) {
            table[base64_digits[i]] = static_cast<int8_t>(i);
        }
        return table;
    }();
    const Array<uint8_t> bytes(text.size() / 4 * 3 + 2);
    size_t size = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (const char c : text.substr(0, text.find_last_not_of("=\r\n") + 1)) {
        const int8_t value = values[static_cast<uint8_t>(c)];
        if (value >= 0) {
            bits = bits << 6 | value;
            bit_count += 6;
        } else if (c != '\r' && c != '\n') {
            throw Error("its data URI is not valid base64");
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[size++] = static_cast<uint8_t>(bits >> bit_count);
        }
    }
    return bytes.buffer().slice(0, size);
}

/// A percent sign that starts no escape stays, as in "100%.png".
std::string decode_percents(std::string_view text) {
    std::string decoded;
    for (size_t i = 0; i < text.size(); ++i) {
        const char* const at = &text[i];
        uint8_t byte = 0;
        if (*at == '%' && i + 2 < text.size() && std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3) {
            decoded += static_cast<char>(byte);
            i += 2;
        } else {
            decoded += *at;
        }
    }
    return decoded;
}

} // namespace

Buffer open_uri(InputFiles& files, std::string_view uri) {
    if (lower_case(std::string(uri.substr(0, 5))) != "data:") {
        return files.open(decode_percents(uri));
    }
    const size_t comma = uri.find(',');
    if (comma == std::string_view::npos) {
        throw Error("its data URI has no comma");
    }
    const std::string_view data = uri.substr(comma + 1);
    return uri.substr(0, comma).ends_with(";base64") ? decode_base64(data)
                                                     : Buffer::copy_of(decode_percents(data));
}

std::string to_uri(const std::filesystem::path& file) {
    constexpr std::string_view letters_and_digits = base64_digits.substr(0, 62);
    constexpr std::string_view hex = "0123456789ABCDEF";
    std::string uri;
    for (const char c : to_text(file.filename())) {
        const auto byte = static_cast<uint8_t>(c);
        if (letters_and_digits.find(c) != std::string_view::npos || c == '-' || c == '.' || c == '_') {
            uri += c;
        } else {
            uri += {'%', hex[byte >> 4], hex[byte & 15]};
        }
    }
    return uri;
}

} // namespace scenepress::gltf
