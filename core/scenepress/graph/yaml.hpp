#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace scenepress {

/// A YAML value that knows where it was written. Aliases share their anchor's value.
struct Yaml {
    enum class Kind { null, text, list, map };
    using Ptr = std::shared_ptr<const Yaml>;

    Kind kind = Kind::null;
    std::string place; ///< like "small.yaml:7:12"
    std::string text;
    std::vector<Ptr> keys; ///< of a map, one for each item
    std::vector<Ptr> items;

    /// A map's value, or null.
    const Yaml* find(std::string_view key) const;
    [[noreturn]] void fail(const std::string& cause) const;
};

/// Parses one document. Safe on untrusted text: its size, its depth and what its aliases expand to are
/// limited.
Yaml::Ptr parse_yaml(std::string_view text, const std::string& file_name);

} // namespace scenepress
