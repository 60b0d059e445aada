#include "scenepress/runtime/shader_cache.hpp"

#include "scenepress/io/input_files.hpp"
#include "scenepress/io/output_files.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/scene/error.hpp"
#include "scenepress/shaders/shader_text.hpp"

#include <boost/nowide/cstdlib.hpp>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace scenepress::runtime {
namespace {

const std::map<std::string, std::string> own_files = {
#include "shader_files.inc"
};

ShaderText assembled(const ShaderSource& source) {
    ShaderText shader{&source.files, &own_files};
    shader.text = "#version 460\n";
    for (const auto& [name, value] : source.macros) {
        shader.text += "#define " + name + " " + std::to_string(value) + "\n";
    }
    shader.include(source.main);
    return shader;
}

/// Empty unless the file holds a whole module.
std::vector<uint32_t> read_spirv(const std::filesystem::path& path) {
    constexpr uint32_t magic = 0x07230203;
    constexpr uint32_t function_end = 0x00010038;
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
        return {};
    }
    const Buffer file = map_file(path);
    const auto words = file.as<uint32_t>();
    if (words.empty() || words.front() != magic || words.back() != function_end) {
        return {};
    }
    return {words.begin(), words.end()};
}

void write_spirv(const std::filesystem::path& path, std::span<const uint32_t> words) {
    const std::span<const std::byte> bytes = std::as_bytes(words);
    std::filesystem::create_directories(path.parent_path());
    OutputFiles files;
    files.write(path, {&bytes, 1});
    files.commit();
}

} // namespace

std::string assemble(const ShaderSource& source) {
    return assembled(source).text;
}

bool includes(const ShaderSource& source, const std::string& name) {
    return assembled(source).has_included(name);
}

ShaderCache::ShaderCache(std::filesystem::path folder, Compiler compiler, Saving saving)
    : folder_(std::move(folder)), compiler_(std::move(compiler)), saving_(saving) {}

const std::vector<uint32_t>& ShaderCache::spirv(const ShaderSource& source) {
    const std::string glsl = assemble(source);
    const boost::uuids::name_generator_sha1 hash(boost::uuids::uuid{});
    const std::string name = to_string(hash(glsl)) + "." + std::to_string(source.stage) + ".spv";

    std::unique_lock all(mutex_);
    Entry& entry = entries_[name];
    all.unlock();
    const std::scoped_lock one(entry.mutex);
    if (entry.words.empty()) {
        entry.words = find_or_compile(source, glsl, name);
    }
    return entry.words;
}

std::vector<uint32_t> ShaderCache::find_or_compile(const ShaderSource& source, const std::string& glsl,
                                                   const std::string& name) const {
    std::vector<uint32_t> words = folder_.empty() ? std::vector<uint32_t>() : read_spirv(folder_ / name);
    if (!words.empty()) {
        return words;
    }
    if (!compiler_) {
        throw Error(to_text(folder_ / name) + ": this form of " + source.main +
                    " was not built ahead of time; run `scenepress-view shaders` on the scene, once for each "
                    "`--view` that you show");
    }
    words = located([&] { return source.main; }, [&] { return compiler_(source.stage, glsl); });
    try {
        if (!folder_.empty()) {
            write_spirv(folder_ / name, words);
        }
    } catch (const std::runtime_error&) {
        if (saving_ == Saving::required) {
            throw;
        }
    }
    return words;
}

Owned<VkShaderModule> ShaderCache::module(VkDevice device, const ShaderSource& source) {
    const std::vector<uint32_t>& words = spirv(source);
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = words.size() * sizeof(uint32_t),
                                        .pCode = words.data()};
    return create(device, info, vkCreateShaderModule, vkDestroyShaderModule);
}

std::filesystem::path default_shader_folder() {
    for (const auto& [variable, below] : {std::pair{"SCENEPRESS_CACHE", ""},
                                          {"XDG_CACHE_HOME", "scenepress"},
                                          {"LOCALAPPDATA", "scenepress"},
                                          {"HOME", ".cache/scenepress"}}) {
        if (const char* folder = boost::nowide::getenv(variable); folder && *folder) {
            return to_path(folder) / below;
        }
    }
    return {};
}

} // namespace scenepress::runtime
