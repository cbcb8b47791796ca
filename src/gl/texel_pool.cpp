#include "gl/texel_pool.h"

#include <cstring>
#include <utility>

#include "core/parallel.h"

namespace plume::gl {

void TexelPool::clear() {
    texels_ = stream_bytes_ = 0;
    parts_.clear();
    kept_.clear();
}

int TexelPool::reserve(size_t texels) {
    return static_cast<int>(std::exchange(texels_, texels_ + texels));
}

int TexelPool::add_bytes(std::span<const std::byte> bytes) {
    constexpr size_t piece = 1 << 18;  // one task's
    for (size_t first = 0; first < bytes.size(); first += piece)
        parts_.push_back({texels_ * texel_bytes_ + first, stream_bytes_ + first,
                          bytes.subspan(first, std::min(piece, bytes.size() - first))});

    const size_t texels = (bytes.size() + texel_bytes_ - 1) / texel_bytes_;
    stream_bytes_ += texels * texel_bytes_;
    return reserve(texels);
}

void TexelPool::send() {
    buffer_.resize(texels_ * texel_bytes_);
    if (!texture_ || texels_ > viewed_texels_) {
        texture_ = Texture::view_of(buffer_, format_, texels_);
        viewed_texels_ = texels_;
    }
    if (parts_.empty()) return;

    std::byte* const memory = stream_.map(stream_bytes_).data();
    parallel_for(parts_.size(), [&](size_t index) {
        const Part& part = parts_[index];
        std::memcpy(memory + part.stream_offset, part.bytes.data(), part.bytes.size());
    });
    const unsigned source = stream_.unmap();

    // One copy for each run of parts with no reserved texels between them.
    for (auto first = parts_.begin(); first != parts_.end();) {
        const auto end = std::find_if(first, parts_.end(), [&](const Part& part) {
            return part.offset - part.stream_offset != first->offset - first->stream_offset;
        });
        const Part& last = *std::prev(end);
        buffer_.copy_from(source, first->stream_offset, first->offset, last.offset + last.bytes.size() - first->offset);
        first = end;
    }
}

}  // namespace plume::gl
