// The attributes without which a scene is no longer valid glTF.
#pragma once

#include <scenepress/sdk/scene.hpp>

#include <vector>

class Needs {
public:
    explicit Needs(const sp::SceneView& scene);

    /// Throws if primitive `index` cannot do without `name`, which `rest` no longer has.
    void check_removal(size_t index, const std::string& name, const sp::PrimitiveView& rest) const;

private:
    sp::SceneView scene_;
    std::vector<bool> is_skinned_;
};
