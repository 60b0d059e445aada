#pragma once

#include "scenepress/runtime/gpu.hpp"

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

namespace scenepress::runtime {

/// Turns GLSL with no includes into SPIR-V, or throws. Called from several threads.
using Compiler = std::function<std::vector<uint32_t>(VkShaderStageFlagBits stage, const std::string& glsl)>;

/// A shader before its includes are resolved.
struct ShaderSource {
    VkShaderStageFlagBits stage;
    /// One of `files`, or of GPU geometry's own.
    std::string main;
    std::map<std::string, uint32_t> macros;
    std::map<std::string, std::string> files;
};

/// The complete GLSL. `#include "NAME"` finds the source's files and GPU geometry's, by their last name.
std::string assemble(const ShaderSource& source);

/// Whether the complete GLSL has the file of this name.
bool includes(const ShaderSource& source, const std::string& name);

/// SPIR-V by the hash of its GLSL, in memory and in a folder. It does not depend on the device, so a folder
/// that was filled ahead of time works with no compiler. Safe from any thread.
class ShaderCache {
public:
    /// Whether a folder that cannot be written is an error. For a cache it costs only time.
    enum class Saving { optional, required };

    /// The folder or the compiler may be empty.
    ShaderCache(std::filesystem::path folder, Compiler compiler, Saving saving = Saving::optional);

    const std::vector<uint32_t>& spirv(const ShaderSource& source);
    Owned<VkShaderModule> module(VkDevice device, const ShaderSource& source);

private:
    struct Entry {
        std::mutex mutex;
        std::vector<uint32_t> words;
    };

    std::vector<uint32_t> find_or_compile(const ShaderSource& source, const std::string& glsl,
                                          const std::string& name) const;

    std::filesystem::path folder_;
    Compiler compiler_;
    Saving saving_;
    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
};

/// SCENEPRESS_CACHE, or a folder in the user's cache. Empty if there is neither.
std::filesystem::path default_shader_folder();

} // namespace scenepress::runtime
