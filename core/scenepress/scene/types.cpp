#include "scenepress/scene/types.hpp"

#include "scenepress/scene/error.hpp"

namespace scenepress {

void TypeRegistry::add(const AccessorType& type) {
    const std::string id = std::visit([](const auto& kind) { return kind.id; }, type);
    if (!types_.emplace(id, type).second) {
        throw Error("the accessor type `" + id + "` is registered twice");
    }
}

template <class Kind>
const Kind& TypeRegistry::find(std::string_view id, const char* kind) const {
    const auto found = types_.find(id);
    if (found == types_.end()) {
        const std::string family = std::string(id.substr(0, id.rfind('/'))) + '/';
        const auto relative = types_.lower_bound(family);
        const bool other_version = relative != types_.end() && relative->first.starts_with(family);
        throw Error("unknown accessor type `" + std::string(id) + "`; " +
                    (other_version ? "this program reads `" + relative->first + "`, so it needs an update"
                                   : "load the plugin that provides it"));
    }
    const Kind* type = std::get_if<Kind>(&found->second);
    if (!type) {
        throw Error("`" + std::string(id) + "` is not " + kind + " type");
    }
    return *type;
}

const sp_attribute_type& TypeRegistry::attribute(std::string_view id) const {
    return find<sp_attribute_type>(id, "an attribute");
}

const sp_cluster_type& TypeRegistry::cluster(std::string_view id) const {
    return find<sp_cluster_type>(id, "a cluster");
}

const sp_storage_type& TypeRegistry::storage(std::string_view id) const {
    return find<sp_storage_type>(id, "a storage");
}

} // namespace scenepress
