#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace wick::editor::dap {

/// Makes the adapter answer the current request with an error.
struct RequestError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The request can be repeated when the program has stopped.
struct NotStoppedError : RequestError {
    using RequestError::RequestError;
};

template <typename... Args>
[[noreturn]] void fail_request(fmt::format_string<Args...> format, Args&&... args) {
    throw RequestError(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace wick::editor::dap
