#pragma once

#include <memory>
#include <optional>
#include <string>

#include "media/formats.h"
#include "media/frame_pattern.h"
#include "media/frame_sink.h"

namespace plume {

/// Frames `first` to `last`, both included.
struct FrameRange {
    int64_t first = 0;
    int64_t last = 0;

    int64_t count() const { return last - first + 1; }
    bool contains(int64_t frame) const { return first <= frame && frame <= last; }
};

/// What one `-o` of a render means. Nothing on disk changes before `open`.
class Destination {
public:
    enum class Kind { discard, still, sequence, video };

    /// Throws InputError if `text` is neither "null" nor a path in a format for frames.
    explicit Destination(std::string text);

    Kind kind() const { return kind_; }
    const std::string& text() const { return text_; }

    /// Throws InputError if the format cannot hold the clip.
    void check(const Clip& clip) const;
    /// Of the file that would hold this frame. Not for `discard`.
    std::filesystem::path path_of(int64_t frame) const;
    /// Whether writing these frames may replace the file at `path`.
    bool may_replace(const std::filesystem::path& path, FrameRange frames) const;

    /// Creates the folders, and throws MachineError now if the file or the encoder cannot be had. Not for `discard`.
    std::unique_ptr<FrameSink> open(const Clip& clip) const;

private:
    std::string text_;
    Kind kind_ = Kind::discard;
    const Format* format_ = nullptr;
    std::optional<FramePattern> pattern_;
};

}  // namespace plume
