// The calling thread's error message, which is how errors cross the ABI.
#pragma once

#include <scenepress/abi_types.h>

namespace scenepress {

sp_status set_last_error(const char* message) noexcept;
const char* last_error() noexcept;

/// Throws the last error, unless the status is SP_OK.
void check(sp_status status);

} // namespace scenepress
