#pragma once

#include <scenepress/abi.h>

namespace sp::types {

/// The built-in accessor types, as a plugin that is linked rather than loaded.
const sp_plugin& builtin();

} // namespace sp::types
