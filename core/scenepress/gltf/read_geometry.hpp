#pragma once

#include "scenepress/gltf/gltf.hpp"
#include "scenepress/gltf/source.hpp"
#include "scenepress/scene/part_source.hpp"

#include <set>
#include <unordered_map>

namespace scenepress::gltf {

/// What a file's primitives say about their geometry.
class GeometryReader {
public:
    /// Takes that out of `root`.
    GeometryReader(json::value& root, const Source& source);

    bool uses_accessor(size_t index) const { return accessor_users_[index] > 0; }
    bool uses_view(size_t index) const { return used_views_[index]; }
    /// Those of primitives with a fixed order, which must stay in the document. They do not count as used.
    const std::set<size_t>& kept_accessors() const { return kept_accessors_; }

    /// Primitives that the file describes alike are read once, and shared. With `sources`, those that have
    /// levels of detail are left in the file, as in a StreamedScene.
    std::vector<std::shared_ptr<const Primitive>> read(const Document& document, const TypeRegistry& types,
                                                       const NoteSink& note,
                                                       PartSources* sources = nullptr) const;

private:
    struct Description {
        json::value json; ///< `attributes`, `indices`, `targets`, `mode`, and storage extensions by name
        size_t first_primitive;
        bool has_fixed_order = false;
    };

    void add_primitive(json::object& primitive, json::object storage, bool has_fixed_order,
                       std::unordered_map<std::string, size_t>& known);
    void record_uses(const json::value& description);
    /// The extension on the accessor of any attribute that converts the primitive, or null.
    const Extension* find_converter(const json::object& attributes) const;
    bool is_opaque(const json::key_value_pair& attribute) const;
    /// Throws if an attribute's format is none of glTF's, and an extension that nothing provides may explain
    /// it.
    void refuse_unknown_dialect(const json::object& attributes) const;
    const json::object& extensions_of(const json::key_value_pair& attribute) const;
    bool should_drop_vertices(const Description& description, const Primitive& primitive) const;
    Primitive read_one(const json::object& description, const TypeRegistry& types,
                       const NoteSink& note) const;
    Primitive read_checked(const Description& description, const TypeRegistry& types,
                           const NoteSink& note) const;
    /// Returns the mode that the indices are in.
    uint32_t read_plain(const json::object& description, uint32_t mode, Primitive& primitive) const;

    const Source& source_;
    std::vector<Description> descriptions_;
    std::vector<size_t> description_of_; ///< each primitive
    std::vector<size_t> accessor_users_;
    std::vector<bool> used_views_;
    std::set<size_t> kept_accessors_;
    std::map<size_t, uint64_t> index_counts_; ///< the sum over all users, by the first twin of their POSITION
};

} // namespace scenepress::gltf
