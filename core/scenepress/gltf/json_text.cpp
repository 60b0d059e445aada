#include "scenepress/gltf/json_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace scenepress::gltf {
namespace {

template <class Number>
JsonText& write_number(JsonText& out, Number number) {
    char digits[32];
    return out.raw({digits, std::to_chars(digits, std::end(digits), number).ptr});
}

} // namespace

void JsonText::separate() {
    if (!text_.empty() && text_.back() != '{' && text_.back() != '[' && text_.back() != ':') {
        text_ += ',';
    }
}

JsonText& JsonText::raw(std::string_view text) {
    separate();
    text_ += text;
    return *this;
}

JsonText& JsonText::open(char bracket) {
    separate();
    return close(bracket);
}

JsonText& JsonText::close(char bracket) {
    text_ += bracket;
    return *this;
}

JsonText& JsonText::key(std::string_view name) {
    return string(name).close(':');
}

JsonText& JsonText::integer(uint64_t number) {
    return write_number(*this, number);
}

JsonText& JsonText::real(double number) {
    if (!std::isfinite(number)) { // only text like this parses to infinity
        return raw(number < 0 ? "-1e999" : "1e999");
    }
    return write_number(*this, number);
}

JsonText& JsonText::string(std::string_view text) {
    open('"');
    const auto needs_escape = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
    while (!text.empty()) {
        const size_t plain = std::ranges::find_if(text, needs_escape) - text.begin();
        text_ += text.substr(0, plain);
        if (plain == text.size()) {
            break;
        }
        if (const char c = text[plain]; c < ' ') {
            text_ += {'\\', 'u', '0', '0', c < 16 ? '0' : '1', "0123456789abcdef"[c & 15]};
        } else {
            text_ += {'\\', c};
        }
        text.remove_prefix(plain + 1);
    }
    return close('"');
}

JsonText& JsonText::members(const json::object& object, std::initializer_list<std::string_view> except) {
    for (const auto& member : object) {
        if (std::ranges::find(except, std::string_view(member.key())) == except.end()) {
            key(member.key()).value(member.value());
        }
    }
    return *this;
}

JsonText& JsonText::value(const json::value& value) {
    switch (value.kind()) {
    case json::kind::object:
        return open('{').members(value.get_object()).close('}');
    case json::kind::array:
        open('[');
        for (const json::value& item : value.get_array()) {
            this->value(item);
        }
        return close(']');
    case json::kind::string:
        return string(value.get_string());
    case json::kind::int64:
        return write_number(*this, value.get_int64());
    case json::kind::uint64:
        return integer(value.get_uint64());
    case json::kind::double_: {
        const size_t start = text_.size();
        real(value.get_double());
        // Readers of extras often tell 1.0 from 1.
        if (std::ranges::none_of(std::string_view(text_).substr(start),
                                 [](char c) { return c == '.' || c == 'e'; })) {
            text_ += ".0";
        }
        return *this;
    }
    case json::kind::bool_:
        return raw(value.get_bool() ? "true" : "false");
    default:
        return raw("null");
    }
}

} // namespace scenepress::gltf
