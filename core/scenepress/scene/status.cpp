#include "scenepress/scene/status.hpp"

#include "scenepress/scene/error.hpp"

#include <utility>

namespace scenepress {

namespace {
thread_local std::string message;
}

sp_status set_last_error(const char* text) noexcept {
    message = text ? text : "";
    return SP_FAILED;
}

const char* last_error() noexcept {
    return message.empty() ? "failed without a message" : message.c_str();
}

void check(sp_status status) {
    if (status != SP_OK) {
        const std::string cause = last_error();
        message.clear();
        throw Error(cause);
    }
}

} // namespace scenepress
