// What the ABI's opaque handles point to.
#pragma once

#include "scenepress/host/node_call.hpp"
#include "scenepress/io/input_files.hpp"

namespace scenepress {

// clang-format off
template <class Handle> struct ObjectOf;
template <> struct ObjectOf<sp_buffer> { using Type = Buffer; };
template <> struct ObjectOf<sp_primitive> { using Type = Primitive; };
template <> struct ObjectOf<sp_scene> { using Type = Scene; };
template <> struct ObjectOf<sp_call> { using Type = NodeCall; };
template <> struct ObjectOf<sp_source> { using Type = InputFiles; };
// clang-format on

template <class Handle>
auto& object(Handle* handle) {
    return *reinterpret_cast<typename ObjectOf<Handle>::Type*>(handle);
}

template <class Handle>
const auto& object(const Handle* handle) {
    return *reinterpret_cast<const typename ObjectOf<Handle>::Type*>(handle);
}

template <class Handle>
Handle* lend(typename ObjectOf<Handle>::Type& value) {
    return reinterpret_cast<Handle*>(&value);
}

template <class Handle>
const Handle* lend(const typename ObjectOf<Handle>::Type& value) {
    return reinterpret_cast<const Handle*>(&value);
}

/// A handle for the plugin to release.
template <class Handle>
Handle* give(typename ObjectOf<Handle>::Type value) {
    return lend<Handle>(*new auto(std::move(value)));
}

template <class Handle>
void release(Handle* handle) {
    delete reinterpret_cast<typename ObjectOf<Handle>::Type*>(handle);
}

/// Takes over a scene that a plugin made. Throws if any part of it was left unset.
Scene take_scene(sp_scene* handle);

const sp_host& host_table();

} // namespace scenepress

/// Adds one plugin's declarations to a registry.
struct sp_registrar {
    const scenepress::Registry& registry;
    scenepress::Registry* writable; ///< null for a plugin that may only add readers
    std::filesystem::path file;

    void add(const sp_node& node) const;
    void add(const sp_reader& reader) const;
    void add(const scenepress::AccessorType& type) const;
};
