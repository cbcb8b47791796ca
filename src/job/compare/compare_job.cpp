#include "job/compare/compare_job.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "core/strings.h"
#include "media/image/frame_loader.h"
#include "media/image/image_diff.h"
#include "media/image/png.h"
#include "media/output/destination.h"

namespace plume {
namespace {

namespace fs = std::filesystem;

/// One side of a comparison. Images are paired by name in a folder, and by frame number in a sequence.
class ImageSet {
public:
    using Key = std::pair<int64_t, std::string>;

    explicit ImageSet(const std::string& text) : text_(text) {
        std::error_code error;
        if (fs::is_directory(text, error)) {
            kind = "a folder";
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(text, error)) {
                const OutputFormat* format = find_output_format(entry.path());
                if (format == nullptr || !std::holds_alternative<ImageFileFormat>(format->writer)) continue;
                keys.emplace_back(0, entry.path().lexically_relative(text));
            }
        } else if (fs::exists(text, error)) {
            keys.emplace_back();
        } else if ((pattern_ = FramePattern::parse(text))) {
            kind = "a sequence";
            for (const int64_t frame : pattern_->frames_on_disk()) keys.emplace_back(frame, "");
        }
        if (keys.empty())
            throw InputError(fmt::format("{}: {}", text, error ? error.message() : "there is no such PNG or EXR"));
    }

    fs::path path_of(const Key& key) const {
        if (pattern_) return pattern_->path_for(key.first);
        return key.second.empty() ? text_ : text_ / key.second;
    }

    std::string_view kind = "one image";
    std::vector<Key> keys;

private:
    fs::path text_;
    std::optional<FramePattern> pattern_;
};

struct ImagePair {
    fs::path frame;
    fs::path reference;
};

std::vector<ImagePair> pairs_of(const CompareJob& job) {
    const ImageSet frames(job.frames);
    const ImageSet references(job.references);
    if (frames.kind != references.kind) {
        throw InputError(fmt::format("{} is {}, and {} is {}; compare two of a kind", job.frames, frames.kind,
                                     job.references, references.kind));
    }
    std::vector<ImageSet::Key> keys = frames.keys;
    keys.insert(keys.end(), references.keys.begin(), references.keys.end());
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    std::vector<ImagePair> pairs;
    for (const ImageSet::Key& key : keys) pairs.push_back({frames.path_of(key), references.path_of(key)});
    return pairs;
}

void check_difference_path(const std::string& path, const std::vector<ImagePair>& pairs) {
    if (const OutputFormat* format = find_output_format(path);
        format == nullptr || format->extension != ".png" || FramePattern::parse(path)) {
        throw InputError(fmt::format("{}: the difference is one image; name a .png, or null for none", path));
    }
    const fs::path file = resolve_path(path);
    for (const auto& [frame, reference] : pairs) {
        if (file != resolve_path(frame) && file != resolve_path(reference)) continue;
        throw InputError(fmt::format(
            "{}: is being compared, and the difference would replace it; choose another name with -o", path));
    }
}

/// A PNG optimiser strips metadata; such a file is assumed to use the same alpha mode as `other`.
AlphaMode alpha_of(const fs::path& path, const fs::path& other) {
    std::optional<ClipInfo> metadata = read_frame_metadata(path);
    if (!metadata) metadata = read_frame_metadata(other);
    return metadata && metadata->alpha ? *metadata->alpha : AlphaMode::straight;
}

struct Comparison {
    std::string failure;  ///< Empty if the frame passes.
    std::optional<ImageDiff> difference;
};

Comparison compare_pair(const ImagePair& pair, const CompareJob& job) {
    if (!fs::exists(pair.frame)) return {"is missing"};
    if (!fs::exists(pair.reference)) return {"has no reference, which would be " + pair.reference.string()};
    const ComparisonImage frame = to_comparison_image(load_frame(pair.frame), alpha_of(pair.frame, pair.reference));
    const ComparisonImage reference =
        to_comparison_image(load_frame(pair.reference), alpha_of(pair.reference, pair.frame));
    if (frame.size != reference.size) {
        return {fmt::format("is {}x{}, and its reference is {}x{}", frame.size.width, frame.size.height,
                            reference.size.width, reference.size.height)};
    }
    ImageDiff difference = diff_images(frame, reference, job.tolerance);
    const double percent = 100 * static_cast<double>(difference.outlier_count) / static_cast<double>(frame.size.area());
    if (percent <= job.outliers) return {"", std::move(difference)};
    std::string failure = fmt::format("differs in {} ({:.3g}%), by up to {:.1f} levels",
                                      counted(static_cast<int64_t>(difference.outlier_count), "pixel"), percent,
                                      difference.max_difference);
    return {std::move(failure), std::move(difference)};
}

}  // namespace

bool run(const CompareJob& job, const JobContext& context) {
    constexpr int64_t max_reported_failures = 20;
    const std::vector<ImagePair> pairs = pairs_of(job);
    const std::string output = job.output.value_or("difference.png");
    if (output != "null") check_difference_path(output, pairs);

    int64_t failures = 0;
    double largest = 0;
    std::optional<ImageDiff> worst;
    fs::path worst_frame;
    for (const ImagePair& pair : pairs) {
        auto [failure, difference] = compare_pair(pair, job);
        if (!failure.empty() && ++failures <= max_reported_failures)
            context.report(MessageKind::error, fmt::format("{}: {}", pair.frame.string(), failure));
        if (!difference) continue;
        largest = std::max(largest, difference->max_difference);
        if (worst && worst->outlier_count >= difference->outlier_count) continue;
        worst = std::move(difference);
        worst_frame = pair.frame;
    }

    const std::string all = counted(std::ssize(pairs), "frame");
    std::string summary = failures > 0
                              ? fmt::format("{} of {} failed, at a tolerance of {}", failures, all, job.tolerance)
                              : fmt::format("{} passed; the largest difference is {:.1f} levels", all, largest);
    if (worst && output != "null" && (job.output || (failures > 0 && worst->outlier_count > 0))) {
        AtomicFile file(output);
        write_png(worst->heatmap, file);
        file.commit();
        summary += fmt::format("; {} shows the difference of {}", output, worst_frame.string());
    }
    context.report(failures > 0 ? MessageKind::error : MessageKind::summary, summary);
    return failures == 0;
}

}  // namespace plume
