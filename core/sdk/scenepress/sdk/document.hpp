// Editing a scene's document. It needs Boost.JSON, so sdk.hpp leaves it out.
#pragma once

#include "references.hpp"
#include "scene.hpp"

#include <boost/json/parse.hpp>

#include <charconv>

namespace sp {

inline boost::json::value parse_document(const SceneView& scene) {
    boost::json::parse_options options;
    options.max_depth = 512;
    options.numbers = boost::json::number_precision::precise;
    return boost::json::parse(scene.json(), {}, options);
}

/// Replaces each index in KHR_animation_pointer's pointers with `change(list, index)`.
template <class Change>
void renumber_pointers(boost::json::value& document, const Change& change) {
    for_each_at(document, "/animations/*/channels/*/target/extensions/KHR_animation_pointer/pointer",
                [&](boost::json::value& value) {
                    const std::string pointer(value.as_string());
                    const size_t start = pointer.find_first_of("0123456789");
                    if (start != std::string::npos && start > 0 && pointer[start - 1] == '/') {
                        size_t index = 0;
                        const char* rest =
                            std::from_chars(&pointer[start], pointer.data() + pointer.size(), index).ptr;
                        const std::string list = pointer.substr(0, start - 1);
                        value = list + "/" + std::to_string(change(list, index)) + rest;
                    }
                });
}

/// Replaces every known index with `change(list, index)`, where `list` is like "/nodes".
template <class Change>
void renumber(boost::json::value& document, const Change& change) {
    for (const Reference& reference : references) {
        for_each_at(document, reference.path, [&](boost::json::value& index) {
            index = change(reference.list, index.to_number<size_t>());
        });
    }
    renumber_pointers(document, change);
}

/// The first extension in use whose indices `renumber` would miss, or nothing.
inline std::string first_unknown_extension(const boost::json::value& document) {
    std::string found;
    for_each_at(document, "/extensionsUsed/*", [&](const boost::json::value& name) {
        if (found.empty() && !is_known_extension(name.as_string())) {
            found = name.as_string();
        }
    });
    return found;
}

} // namespace sp
