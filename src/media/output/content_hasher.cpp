#include "media/output/content_hasher.h"

#include <fmt/format.h>

#include <array>

extern "C" {
#include <libavutil/mem.h>
#include <libavutil/murmur3.h>
}

namespace plume {

ContentHasher::ContentHasher() : state_(av_murmur3_alloc(), av_free) {
    if (!state_) throw std::bad_alloc();
    av_murmur3_init(static_cast<AVMurMur3*>(state_.get()));
}

void ContentHasher::update(std::string_view bytes) {
    av_murmur3_update(static_cast<AVMurMur3*>(state_.get()), reinterpret_cast<const uint8_t*>(bytes.data()),
                      bytes.size());
}

std::string ContentHasher::hex_digest() {
    std::array<uint8_t, 16> hash{};
    av_murmur3_final(static_cast<AVMurMur3*>(state_.get()), hash.data());
    return fmt::format("{:02x}", fmt::join(hash, ""));
}

}  // namespace plume
