#include "scenepress/shaders/shader_text.hpp"

#include "scenepress/scene/error.hpp"

namespace scenepress {

void ShaderText::include(const std::string& name) {
    static const ShaderFiles basis = {
#include "shader_files.inc"
    };
    if (!included_.insert(name).second) {
        return;
    }
    for (size_t i = 0; i <= folders_.size(); ++i) {
        const ShaderFiles& folder = i < folders_.size() ? *folders_[i] : basis;
        if (const auto file = folder.find(name); file != folder.end()) {
            append(file->second);
            return;
        }
    }
    throw Error("a shader includes `" + name + "`, which is not one of the runtime's files");
}

void ShaderText::append(std::string_view source) {
    if (source.starts_with("\xef\xbb\xbf")) {
        source.remove_prefix(3);
    }
    while (!source.empty()) {
        const std::string_view line = source.substr(0, source.find('\n'));
        source.remove_prefix(std::min(line.size() + 1, source.size()));
        if (line.starts_with("#include")) {
            const std::string_view path =
                line.substr(0, line.find_first_of("\">", line.find_first_of("\"<") + 1));
            include(std::string(path.substr(path.find_last_of("\"</") + 1)));
        } else if (!line.starts_with("#version")) {
            text.append(line) += '\n';
        }
    }
}

} // namespace scenepress
