#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace plume {

/// Incremental 128-bit MurmurHash3. It detects accidental changes, and is not cryptographic.
class Digest {
public:
    Digest();

    void add(std::string_view bytes);
    /// Finalises the hash. `update` must not be called afterwards.
    std::string finish();

private:
    std::unique_ptr<void, void (*)(void*)> state_;
};

}  // namespace plume
