#pragma once

#include "scenepress/gltf/json.hpp"

#include <initializer_list>

namespace scenepress::gltf {

/// Writes JSON straight into text, with the commas put in and numbers in their shortest exact form.
class JsonText {
public:
    JsonText& open(char bracket);
    JsonText& close(char bracket);
    JsonText& key(std::string_view name);

    JsonText& integer(uint64_t number);
    JsonText& real(double number);
    JsonText& string(std::string_view text);
    JsonText& value(const json::value& value);
    /// Text that is JSON already.
    JsonText& raw(std::string_view text);

    /// An object's members, without braces.
    JsonText& members(const json::object& object, std::initializer_list<std::string_view> except = {});

    const std::string& text() const { return text_; }

private:
    void separate();

    std::string text_;
};

} // namespace scenepress::gltf
