#include "job/compare_job.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "job/progress.h"
#include "media/destination.h"
#include "media/difference.h"
#include "media/frame_file.h"
#include "media/png.h"

namespace plume {
namespace {

namespace fs = std::filesystem;

/// One side of a comparison. Images are paired by name in a folder, and by frame number in a sequence.
class PictureSet {
public:
    using Key = std::pair<int64_t, std::string>;

    explicit PictureSet(const std::string& text) : text_(text) {
        std::error_code error;
        if (fs::is_directory(text, error)) {
            kind = "a folder";
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(text, error)) {
                const FrameFormat* format = find_frame_format(entry.path());
                if (format == nullptr || !std::holds_alternative<PictureFormat>(format->kind)) continue;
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
        if (pattern_) return pattern_->path_of(key.first);
        return key.second.empty() ? text_ : text_ / key.second;
    }

    std::string_view kind = "one image";
    std::vector<Key> keys;

private:
    fs::path text_;
    std::optional<FramePattern> pattern_;
};

struct PicturePair {
    fs::path frame;
    fs::path reference;
};

std::vector<PicturePair> pairs_of(const CompareJob& job) {
    const PictureSet frames(job.frames);
    const PictureSet references(job.references);
    if (frames.kind != references.kind) {
        throw InputError(fmt::format("{} is {}, and {} is {}; compare two of a kind", job.frames, frames.kind,
                                     job.references, references.kind));
    }
    std::vector<PictureSet::Key> keys = frames.keys;
    keys.insert(keys.end(), references.keys.begin(), references.keys.end());
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    std::vector<PicturePair> pairs;
    for (const PictureSet::Key& key : keys) pairs.push_back({frames.path_of(key), references.path_of(key)});
    return pairs;
}

void check_picture_name(const std::string& path, const std::vector<PicturePair>& pairs) {
    if (const FrameFormat* format = find_frame_format(path);
        format == nullptr || format->extension != ".png" || FramePattern::parse(path)) {
        throw InputError(fmt::format("{}: the difference is one image; name a .png, or null for none", path));
    }
    const fs::path file = resolved(path);
    for (const auto& [frame, reference] : pairs) {
        if (file != resolved(frame) && file != resolved(reference)) continue;
        throw InputError(fmt::format(
            "{}: is being compared, and the difference would replace it; choose another name with -o", path));
    }
}

/// A PNG optimiser strips metadata; such a file is assumed to use the same alpha mode as `other`.
Alpha alpha_of(const fs::path& path, const fs::path& other) {
    std::optional<Clip> stamp = read_stamp(path);
    if (!stamp) stamp = read_stamp(other);
    return stamp && stamp->alpha ? *stamp->alpha : Alpha::straight;
}

struct Verdict {
    std::string complaint;  ///< Empty if the frame passes.
    std::optional<Difference> difference;
};

Verdict judge(const PicturePair& pair, const CompareJob& job) {
    if (!fs::exists(pair.frame)) return {"is missing"};
    if (!fs::exists(pair.reference)) return {"has no reference, which would be " + pair.reference.string()};
    const Levels frame = levels_of(load_frame(pair.frame), alpha_of(pair.frame, pair.reference));
    const Levels reference = levels_of(load_frame(pair.reference), alpha_of(pair.reference, pair.frame));
    if (frame.size != reference.size) {
        return {fmt::format("is {}x{}, and its reference is {}x{}", frame.size.width, frame.size.height,
                            reference.size.width, reference.size.height)};
    }
    Difference difference = difference_of(frame, reference, job.tolerance);
    const double percent = 100 * static_cast<double>(difference.pixels) / static_cast<double>(frame.size.area());
    if (percent <= job.outliers) return {"", std::move(difference)};
    std::string complaint =
        fmt::format("differs in {} ({:.3g}%), by up to {:.1f} levels",
                    counted(static_cast<int64_t>(difference.pixels), "pixel"), percent, difference.largest);
    return {std::move(complaint), std::move(difference)};
}

}  // namespace

bool run(const CompareJob& job) {
    constexpr int64_t most_complaints = 20;
    const std::vector<PicturePair> pairs = pairs_of(job);
    const std::string output = job.output.value_or("difference.png");
    if (output != "null") check_picture_name(output, pairs);

    int64_t failures = 0;
    double largest = 0;
    std::optional<Difference> worst;
    fs::path worst_frame;
    for (const PicturePair& pair : pairs) {
        auto [complaint, difference] = judge(pair, job);
        if (!complaint.empty() && ++failures <= most_complaints)
            tell(fmt::format("{}: {}", pair.frame.string(), complaint));
        if (!difference) continue;
        largest = std::max(largest, difference->largest);
        if (worst && worst->pixels >= difference->pixels) continue;
        worst = std::move(difference);
        worst_frame = pair.frame;
    }

    const std::string all = counted(std::ssize(pairs), "frame");
    std::string summary = failures > 0
                              ? fmt::format("{} of {} failed, at a tolerance of {}", failures, all, job.tolerance)
                              : fmt::format("{} passed; the largest difference is {:.1f} levels", all, largest);
    if (worst && output != "null" && (job.output || (failures > 0 && worst->pixels > 0))) {
        PendingFile file(output);
        write_png(worst->picture, file);
        file.commit();
        summary += fmt::format("; {} shows the difference of {}", output, worst_frame.string());
    }
    if (failures > 0 || !job.quiet) tell(summary);
    return failures == 0;
}

}  // namespace plume
