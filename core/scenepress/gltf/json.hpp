// Reading untrusted JSON: whatever has the wrong kind is an Error that names its key.
#pragma once

#include "scenepress/scene/error.hpp"

#include <boost/json/value.hpp>

namespace scenepress::gltf {

namespace json = boost::json;

/// The result's storage is an arena that any thread may allocate from.
json::value parse_json(std::string_view text);

uint64_t to_integer(const json::value& value, std::string_view key);
const json::object& to_object(const json::value& value, std::string_view key);

uint64_t integer_at(const json::object& object, std::string_view key);
uint64_t integer_at(const json::object& object, std::string_view key, uint64_t fallback);

// These give false or something empty for an absent key.
bool flag_at(const json::object& object, std::string_view key);
std::string_view text_at(const json::object& object, std::string_view key);
const json::array& array_at(const json::object& object, std::string_view key);
const json::object& object_at(const json::object& object, std::string_view key);

const json::object* find_extension(const json::object& object, std::string_view name);

/// Removes a member and returns it, or null.
json::value take(json::object& object, std::string_view key);

/// Returns `index`, if the list of that name has such an item.
size_t checked_index(uint64_t index, size_t size, std::string_view list);

/// For `located`: a place like "accessor 3".
inline auto place(const char* kind, size_t index) {
    return [=] { return std::string(kind) + " " + std::to_string(index); };
}

} // namespace scenepress::gltf
