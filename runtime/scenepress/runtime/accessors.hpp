#pragma once

#include "scenepress/scene/decode.hpp"
#include "scenepress/scene/scene.hpp"

namespace scenepress::gltf {
class Source;
}

namespace scenepress::runtime {

/// Reads the accessors of a scene's animations, skins and instances.
class Accessors {
public:
    Accessors(const Scene& scene, const TypeRegistry& types);

    /// Throws unless each element has `components` numbers.
    std::vector<float> floats(size_t accessor, uint32_t components) const;

private:
    const TypeRegistry& types_;
    std::shared_ptr<const gltf::Source> source_;
};

} // namespace scenepress::runtime
