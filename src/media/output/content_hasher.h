#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace plume {

/// Incremental 128-bit MurmurHash3. It detects accidental changes, and is not cryptographic.
class ContentHasher {
public:
    ContentHasher();

    void update(std::string_view bytes);
    /// Finalises the hash. `update` must not be called afterwards.
    std::string hex_digest();

private:
    std::unique_ptr<void, void (*)(void*)> state_;
};

}  // namespace plume
