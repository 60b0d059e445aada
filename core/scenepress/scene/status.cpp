#include "scenepress/scene/status.hpp"

#include "scenepress/scene/view.hpp"

namespace scenepress {

namespace {
thread_local std::string message;
}

sp_status set_last_error(const char* text) noexcept {
    message = text ? text : "";
    return sp::types::fail_with_lasting(message.c_str());
}

const char* last_error() noexcept {
    return sp::types::last_failure();
}

void check(sp_status status) {
    in_library([&] { sp::types::check(status); });
}

} // namespace scenepress
