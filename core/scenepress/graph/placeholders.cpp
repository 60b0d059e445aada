#include "scenepress/graph/placeholders.hpp"

#include "scenepress/graph/pipeline.hpp"
#include "scenepress/graph/text.hpp"
#include "scenepress/io/utf8.hpp"

namespace scenepress {
namespace {

constexpr size_t max_value_bytes = 8192;

enum class Escapes { keep, resolve };

template <class Replace>
std::string expand(std::string_view text, Escapes escapes, const Replace& replace) {
    std::string result;
    while (!text.empty()) {
        size_t used = 1;
        if (text.starts_with("{{") || text.starts_with("}}")) {
            used = 2;
            result += text.substr(0, escapes == Escapes::keep ? 2 : 1);
        } else if (text.front() == '{') {
            const size_t end = text.find('}');
            if (end == std::string_view::npos) {
                throw Error("`{` has no `}`; write `{{` for a brace");
            }
            used = end + 1;
            result += replace(std::string(text.substr(1, end - 1)));
        } else {
            result += text.front();
        }
        text.remove_prefix(used);
        if (result.size() > max_value_bytes) {
            throw Error("a value is longer than " + std::to_string(max_value_bytes) + " bytes");
        }
    }
    return result;
}

Variables path_values(const RunPaths& paths) {
    Variables values;
    const auto add = [&](const std::string& name, const std::filesystem::path& path) {
        values[name] = to_text(path);
        values[name + ".dir"] = path.has_parent_path() ? to_text(path.parent_path()) : ".";
        values[name + ".name"] = to_text(path.filename());
        values[name + ".stem"] = to_text(path.stem());
        values[name + ".ext"] = to_text(path.extension());
    };
    add("input", paths.input);
    add("output", paths.output);
    return values;
}

} // namespace

std::string escape_braces(std::string_view text) {
    return replace_each(text, {{'{', "{{"}, {'}', "}}"}});
}

std::string expand_variables(std::string_view text, const Variables& variables) {
    return expand(text, Escapes::keep, [&](const std::string& name) {
        if (const auto found = variables.find(name); found != variables.end()) {
            return found->second;
        }
        Variables known = path_values({});
        if (known.contains(name)) {
            return "{" + name + "}";
        }
        known.insert(variables.begin(), variables.end());
        throw Error("no variable named " + ticked(name) + suggestion(name, keys_of(known)));
    });
}

bool has_path_placeholder(std::string_view text) {
    bool found = false;
    expand(text, Escapes::keep, [&](const std::string&) {
        found = true;
        return "";
    });
    return found;
}

std::string expand_paths(std::string_view text, const RunPaths& paths) {
    return expand(text, Escapes::resolve, [&](const std::string& name) {
        const bool is_input = name.starts_with("input");
        if ((is_input ? paths.input : paths.output).empty()) {
            throw UsageError(is_input ? "needs an input file; give one with -i"
                                      : "needs an output file; give one with -o");
        }
        return path_values(paths)[name];
    });
}

} // namespace scenepress
