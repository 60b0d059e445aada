// The extensions that say how geometry is stored. They end in the reader, and start anew in the writer.
#pragma once

#include "scenepress/gltf/codecs.hpp"

namespace scenepress::gltf {

constexpr std::string_view geometry_extension = "SCENEPRESS_geometry";
constexpr std::string_view codec_extension = SP_CODEC_EXTENSION;
constexpr std::string_view quantization_extension = "KHR_mesh_quantization";

/// Those of one file: the three above, and the ones that it uses and `codecs` provides.
class StorageExtensions {
public:
    StorageExtensions() = default;
    /// Asks `codecs`, which may be null, only for names that are not known otherwise.
    StorageExtensions(const json::value& root, const Codecs* codecs);

    /// Takes them off the document's two lists. Throws if it requires an extension that is unknown.
    void accept(json::object& root) const;

    /// Takes them out of an object's `extensions`, and returns them by name.
    json::object take_from(json::object& owner) const;

    /// An extension with its object in the file. Null if there is none.
    struct Use {
        const Extension* extension = nullptr;
        const json::object* json = nullptr;

        explicit operator bool() const { return extension != nullptr; }
    };

    /// The first among some extensions, given by name, that has a certain function.
    template <class Function>
    Use find(const json::object& by_name, Function Extension::* function) const {
        for (const auto& [name, extension] : provided_) {
            if (const json::value* value = by_name.if_contains(name); value && extension->*function) {
                return {extension, &to_object(*value, name)};
            }
        }
        return {};
    }

    /// Whether any accessor has an extension, of whatever kind.
    bool has_extended_accessors() const { return has_extended_accessors_; }
    /// Whether the file lists KHR_mesh_quantization.
    bool allows_quantization() const { return allows_quantization_; }
    bool contains(std::string_view name) const;

    /// Throws an Error that names it if there is none.
    const Codec& codec(std::string_view id) const;

private:
    const Codecs* codecs_ = nullptr;
    std::map<std::string, const Extension*, std::less<>> provided_;
    bool has_extended_accessors_ = false;
    bool allows_quantization_ = false;
};

} // namespace scenepress::gltf
