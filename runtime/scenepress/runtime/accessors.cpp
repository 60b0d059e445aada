#include "scenepress/runtime/accessors.hpp"

#include "scenepress/gltf/source.hpp"

namespace scenepress::runtime {

Accessors::Accessors(const Scene& scene, const TypeRegistry& types)
    : types_(types), source_(std::make_shared<gltf::Source>(scene)) {}

std::vector<float> Accessors::floats(size_t accessor, uint32_t components) const {
    const std::string name = "accessor " + std::to_string(accessor);
    Primitive holder(types_);
    holder.set(source_->stream(accessor, name));
    const Floats values = read_floats(holder, name);
    if (values.components != components) {
        throw Error(name + " has " + std::to_string(values.components) + " components, not " +
                    std::to_string(components));
    }
    return {values.buffer.as<float>().begin(), values.buffer.as<float>().end()};
}

} // namespace scenepress::runtime
