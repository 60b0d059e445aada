// Joins shader files into one text.
#pragma once

#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace scenepress {

/// Texts by their files' last names.
using ShaderFiles = std::map<std::string, std::string>;

/// Resolves `#include "NAME"`, by the last name and once for each file, and drops `#version`.
class ShaderText {
public:
    /// Looks in these, which must outlive it, and then among the files that decoders build on.
    ShaderText(std::initializer_list<const ShaderFiles*> folders = {}) : folders_(folders) {}

    /// Throws if there is no such file.
    void include(const std::string& name);
    void append(std::string_view source);

    bool has_included(const std::string& name) const { return included_.contains(name); }

    std::string text;

private:
    std::vector<const ShaderFiles*> folders_;
    std::set<std::string> included_;
};

} // namespace scenepress
