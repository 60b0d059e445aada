#pragma once

#include "scenepress/gltf/gltf.hpp"
#include "scenepress/gltf/source.hpp"

namespace scenepress::gltf {

/// What a file's primitives say about their geometry.
class GeometryReader {
public:
    /// Takes that out of `root`.
    GeometryReader(json::value& root, const Source& source);

    bool uses_accessor(size_t index) const { return accessor_users_[index] > 0; }
    bool uses_view(size_t index) const { return used_views_[index]; }

    /// Primitives that the file describes alike are read once, and shared.
    std::vector<std::shared_ptr<const Primitive>> read(const Document& document, const TypeRegistry& types,
                                                       const NoteSink& note) const;

private:
    struct Description {
        json::value json; ///< `attributes`, `indices`, `targets`, `mode`, and storage extensions by name
        size_t first_primitive;
        bool has_fixed_order = false;
    };

    void record_uses(const json::value& description);
    void mark_fixed_orders(json::value& root);
    bool shares_vertices(const json::object& description) const;
    Primitive read_one(const json::object& description, const TypeRegistry& types,
                       const NoteSink& note) const;
    Primitive read_checked(const Description& description, const TypeRegistry& types,
                           const NoteSink& note) const;
    void read_plain(const json::object& description, Primitive& primitive) const;

    const Source& source_;
    std::vector<Description> descriptions_;
    std::vector<size_t> description_of_; ///< each primitive
    std::vector<size_t> accessor_users_;
    std::vector<bool> used_views_;
};

} // namespace scenepress::gltf
