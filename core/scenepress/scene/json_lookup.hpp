// Looking into a document whose members may be missing or of another kind.
#pragma once

#include <boost/json/value.hpp>

namespace scenepress::lookup {

inline const boost::json::value& null() {
    static const boost::json::value value;
    return value;
}

inline const boost::json::value& member(const boost::json::value& parent, std::string_view key) {
    const boost::json::value* child = parent.is_object() ? parent.get_object().if_contains(key) : nullptr;
    return child ? *child : null();
}

inline const boost::json::value& extension(const boost::json::value& parent, std::string_view name) {
    return member(member(parent, "extensions"), name);
}

inline const boost::json::array& items(const boost::json::value& value) {
    static const boost::json::array none;
    return value.is_array() ? value.get_array() : none;
}

inline double number(const boost::json::value& value, double fallback) {
    return value.is_number() ? value.to_number<double>() : fallback;
}

/// SIZE_MAX for anything but an index.
inline size_t index(const boost::json::value& value) {
    const auto result = value.try_to_number<size_t>();
    return result ? *result : SIZE_MAX;
}

inline const boost::json::value& item(const boost::json::array& list, size_t at) {
    return at < list.size() ? list[at] : null();
}

} // namespace scenepress::lookup
