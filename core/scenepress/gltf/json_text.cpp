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

JsonText& JsonText::raw(std::string_view text) {
    if (!text_.empty() && text_.back() != '{' && text_.back() != '[' && text_.back() != ':') {
        text_ += ',';
    }
    text_ += text;
    return *this;
}

JsonText& JsonText::open(char bracket) {
    return raw({&bracket, 1});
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
    for (const char c : text) {
        if (static_cast<unsigned char>(c) < ' ') {
            text_ += {'\\', 'u', '0', '0', c < 16 ? '0' : '1', "0123456789abcdef"[c & 15]};
        } else if (c == '"' || c == '\\') {
            text_ += {'\\', c};
        } else {
            text_ += c;
        }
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
        text_ += text_.find_first_of(".e", start) == std::string::npos ? ".0" : "";
        return *this;
    }
    case json::kind::bool_:
        return raw(value.get_bool() ? "true" : "false");
    default:
        return raw("null");
    }
}

} // namespace scenepress::gltf
