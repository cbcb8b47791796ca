#include "media/import/footage_loader.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/errors.h"
#include "core/image/color.h"
#include "core/strings.h"
#include "media/import/image_loader.h"
#include "media/libav/rgba_converter.h"
#include "media/libav/video_reader.h"
#include "media/output/frame_pattern.h"

namespace plume {
namespace {

/// A still is a sequence of one. It keeps the frame that was last asked for.
class ImageSequence final : public Footage {
public:
    explicit ImageSequence(std::vector<std::filesystem::path> files)
        : files_(std::move(files)),
          image_(std::make_shared<const LinearImage>(load_image(files_.front()))),
          size_(image_->size) {}

    Size size() const override { return size_; }
    std::optional<double> duration(FrameRate fps) const override {
        return files_.size() > 1 ? std::optional(fps.time_of(std::ssize(files_))) : std::nullopt;
    }
    std::shared_ptr<const LinearImage> frame_at(double time, FrameRate fps) const override {
        const auto last = static_cast<double>(files_.size() - 1);
        const auto index = static_cast<size_t>(std::clamp(std::floor(time * fps.per_second() + 0.25), 0.0, last));
        const std::lock_guard lock(mutex_);
        if (index != index_) image_ = std::make_shared<const LinearImage>(load_image(files_[index]));
        index_ = index;
        return image_;
    }

private:
    std::vector<std::filesystem::path> files_;
    mutable std::mutex mutex_;
    mutable std::shared_ptr<const LinearImage> image_;
    mutable size_t index_ = 0;
    Size size_;
};

template <class ImageType>
LinearImage decode_srgb(const ImageType& encoded) {
    static const std::vector<float> table = [] {
        constexpr int max_level = std::numeric_limits<typename decltype(encoded.rgba)::value_type>::max();
        std::vector<float> levels;
        for (int level = 0; level <= max_level; ++level)
            levels.push_back(static_cast<float>(srgb_to_linear(1.0 * level / max_level)));
        return levels;
    }();
    LinearImage image{encoded.size, {}};
    image.pixels.reserve(image.size.area());
    for (size_t at = 0; at < encoded.rgba.size(); at += 4)
        image.pixels.emplace_back(table[encoded.rgba[at]], table[encoded.rgba[at + 1]], table[encoded.rgba[at + 2]], 1);
    return image;
}

class Video final : public Footage {
public:
    explicit Video(const std::filesystem::path& path) : path_(path), reader_(path) {
        const AVFrame& first = reader_.frame_at(0);
        size_ = {first.width, first.height};
    }

    Size size() const override { return size_; }
    std::optional<double> duration(FrameRate /*fps*/) const override { return reader_.duration(); }
    std::shared_ptr<const LinearImage> frame_at(double time, FrameRate /*fps*/) const override {
        const std::lock_guard lock(mutex_);
        try {
            const AVFrame& frame = reader_.frame_at(time);
            const bool is_deep = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->comp[0].depth > 8;
            return std::make_shared<const LinearImage>(is_deep ? decode_srgb(av::to_rgba16(frame, size_))
                                                               : decode_srgb(av::to_rgba8(frame, size_)));
        } catch (const InputError& cause) {
            throw InputError(fmt::format("cannot read {} at {:.3f} s: {}", path_.string(), time, cause.what()));
        }
    }

private:
    std::filesystem::path path_;
    mutable std::mutex mutex_;
    mutable av::VideoReader reader_;
    Size size_;
};

std::vector<std::filesystem::path> sequence_files(const std::filesystem::path& path, const FramePattern& pattern) {
    const std::vector<int64_t> numbers = pattern.frames_on_disk();
    if (numbers.empty()) throw InputError(fmt::format("cannot read {}: no file has such a name", path.string()));
    std::vector<std::filesystem::path> files;
    for (const int64_t number : numbers) {
        const int64_t expected = numbers.front() + std::ssize(files);
        if (number != expected) {
            throw InputError(
                fmt::format("cannot read {}: {} is missing", path.string(), pattern.path_for(expected).string()));
        }
        files.push_back(pattern.path_for(number));
    }
    return files;
}

}  // namespace

std::shared_ptr<const Footage> open_footage(const std::filesystem::path& path, ImportReport& report) {
    constexpr std::array<std::string_view, 5> picture_extensions{".png", ".jpg", ".jpeg", ".exr", ".hdr"};
    report.referenced_files = {path};
    std::error_code error;
    const bool exists = std::filesystem::is_regular_file(path, error);
    if (const std::optional<FramePattern> pattern = exists ? std::nullopt : FramePattern::parse(path)) {
        report.referenced_files = sequence_files(path, *pattern);
    } else if (exists && std::ranges::count(picture_extensions, lower_case(path.extension().string())) == 0) {
        try {
            return std::make_shared<const Video>(path);
        } catch (const InputError& cause) {
            throw InputError(fmt::format("cannot read {}: {}", path.string(), cause.what()));
        }
    }
    return std::make_shared<const ImageSequence>(report.referenced_files);
}

}  // namespace plume
