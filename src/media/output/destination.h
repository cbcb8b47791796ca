#pragma once

/// The media module reads images and meshes, and writes frames and point caches. Start here for output: a
/// `Destination` looks up its extension in formats.cpp and opens a `FrameSink`, which writes through an `AtomicFile`.
/// The writers are in image/, video/ and points/, the loaders in import/, and the FFmpeg wrappers in libav/.

#include <memory>
#include <optional>
#include <string>

#include "media/output/formats.h"
#include "media/output/frame_pattern.h"
#include "media/output/frame_sink.h"

namespace plume {

/// One parsed `-o` argument of a render. Nothing on disk changes before `open`.
class Destination {
public:
    enum class Kind { discard, still, sequence, video };

    /// Throws InputError unless `text` is "null", "-" or a path with the extension of an image or video format.
    /// `name` replaces {name} in the text; a # or % in it is never read as a frame number placeholder.
    /// `start_number` is added to the numbers in a sequence's names.
    explicit Destination(const std::string& text, const std::optional<std::string>& name = {},
                         int64_t start_number = 0);

    Kind kind() const { return kind_; }
    const std::string& text() const { return text_; }
    /// How messages refer to it.
    std::string name() const;
    /// Empty unless it is a sequence.
    const std::optional<FramePattern>& pattern() const { return pattern_; }
    /// This and the functions below, except `may_overwrite`, must not be called on a `discard`.
    const OutputFormat& format() const { return *format_; }

    /// Throws InputError if the format cannot hold the clip, and MachineError if its encoder is missing.
    void check(const ClipInfo& clip) const;
    /// The file that would hold this frame.
    std::filesystem::path path_for(int64_t frame) const;
    /// Whether writing these frames may overwrite the file at `path`.
    bool may_overwrite(const std::filesystem::path& path, FrameRange frames) const;

    /// Creates the folders. Throws MachineError now, before any rendering, if the file or the encoder cannot be opened.
    std::unique_ptr<FrameSink> open(const ClipInfo& clip, CancelToken cancel = {}) const;

private:
    std::string text_;
    Kind kind_ = Kind::discard;
    const OutputFormat* format_ = nullptr;
    std::optional<FramePattern> pattern_;
};

}  // namespace plume
