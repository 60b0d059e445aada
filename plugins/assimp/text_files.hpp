// Text formats as people and exporters write them, put in the form that Assimp expects.
#pragma once

#include <scenepress/sdk.hpp>

namespace formats {

/// Takes a line and its end, which may be LF, CRLF or CR, off the front of `rest`.
std::string_view take_line(std::string_view& rest);

/// Mostly `file` itself. Throws for a damaged OBJ line, which Assimp would skip without a word.
sp::Buffer in_plain_form(const sp::Buffer& file, std::string_view extension);

} // namespace formats
