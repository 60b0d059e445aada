#pragma once

#include <scenepress/sdk.hpp>

namespace formats {

/// The word `solid` does not tell, since many binary headers start with it too.
bool is_text_stl(std::string_view file);

/// The file without any padding after its binary triangles. Throws if it is cut short.
sp::Buffer whole_stl(const sp::Buffer& file);

/// Reads a binary STL file without colours straight into streams, since large scans spend most of their time
/// in Assimp's allocation of each face. Gives nothing for any other file.
std::optional<sp::Primitive> read_plain_stl(const sp::Call& call, std::string_view file);

} // namespace formats
