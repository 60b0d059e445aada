#pragma once

#include <scenepress/abi.h>

#include <map>
#include <string>
#include <string_view>
#include <variant>

namespace scenepress {

using AccessorType = std::variant<sp_attribute_type, sp_cluster_type, sp_storage_type>;

/// Accessor types by id. Lookups throw an Error that names an id which is unknown or of another kind.
class TypeRegistry {
public:
    void add(const AccessorType& type);

    const sp_attribute_type& attribute(std::string_view id) const;
    const sp_cluster_type& cluster(std::string_view id) const;
    const sp_storage_type& storage(std::string_view id) const;

    const std::map<std::string, AccessorType, std::less<>>& all() const { return types_; }

private:
    template <class Kind>
    const Kind& find(std::string_view id, const char* kind) const;

    std::map<std::string, AccessorType, std::less<>> types_;
};

} // namespace scenepress
