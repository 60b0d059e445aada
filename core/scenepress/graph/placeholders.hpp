// `{name}` in a pipeline's values. `{{` and `}}` stand for the braces themselves.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace scenepress {

using Variables = std::map<std::string, std::string, std::less<>>;

struct RunPaths {
    std::filesystem::path input;
    std::filesystem::path output;
};

/// Text that stands for itself as a pipeline's value.
std::string escape_braces(std::string_view text);

/// Replaces variables, and leaves the rest for `expand_paths`. Throws on a name that neither knows.
std::string expand_variables(std::string_view text, const Variables& variables);

bool has_path_placeholder(std::string_view text);

/// Replaces `{input}`, `{output.stem}` and their like. Throws a UsageError if that path is empty.
std::string expand_paths(std::string_view text, const RunPaths& paths);

} // namespace scenepress
