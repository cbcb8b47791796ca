#pragma once

#include <atomic>
#include <stdexcept>

namespace plume {

/// Work stopped on request and tidied up. The message says what was kept.
struct Cancelled : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Lets long work poll for a request to stop. Unlike a std::stop_token's, its flag can be set by a signal handler.
class CancelToken {
public:
    /// Is never cancelled.
    CancelToken() = default;
    /// `flag` must outlive the token and its copies.
    explicit CancelToken(const std::atomic<bool>& flag) : flag_(&flag) {}

    bool is_cancelled() const { return flag_ != nullptr && *flag_; }

private:
    const std::atomic<bool>* flag_ = nullptr;
};

}  // namespace plume
