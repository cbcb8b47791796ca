#include "job/analysis/output_memory.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "core/parallel.h"
#include "job/encoder_pool.h"
#include "job/flipbook/motion_cells.h"
#include "job/render/scene_clip.h"
#include "scene/scene.h"

namespace plume {
namespace {

/// What one encoder holds, measured with scripts/measure-memory.
struct EncoderCost {
    std::string_view name;  ///< How `EncoderConfig::name` begins.
    double fixed_bytes;
    double bytes_per_pixel;
    double bytes_per_pixel_with_alpha;
    double lookahead = 1;  ///< The frames after which it holds that much.
};

constexpr std::array encoder_costs{
    EncoderCost{"H.264", 11e6, 130, 130, 25}, EncoderCost{"HEVC", 27e6, 120, 120, 10},
    EncoderCost{"AV1", 13e6, 42, 42},         EncoderCost{"VP9", 20e6, 110, 230},
    EncoderCost{"ProRes", 11e6, 15, 32},      EncoderCost{"lossless FFV1", 7e6, 175, 175},
    EncoderCost{"raw Y4M", 2e6, 6, 6},        EncoderCost{"GIF", 46e6, 65, 65},
    EncoderCost{"APNG", 6e6, 18, 22},         EncoderCost{"WebP", 2e6, 5, 8},
    EncoderCost{"PNG", 0, 6.5, 4.5},          EncoderCost{"16-bit PNG", 0, 20, 26},
    EncoderCost{"OpenEXR", 0, 4, 4}};

double encoder_bytes(const EncoderConfig& config, const ClipInfo& clip) {
    constexpr double large_h264_bytes_per_pixel = 30;
    if (config.name.starts_with("H.264") && clip.size.area() >= large_frame_area)
        return large_h264_bytes_per_pixel * static_cast<double>(clip.size.area());

    const auto* cost = std::find_if(encoder_costs.begin(), encoder_costs.end(),
                                    [&](const EncoderCost& each) { return config.name.starts_with(each.name); });
    assert(cost != encoder_costs.end());
    const double filled = std::min(0.3 + 0.7 * static_cast<double>(clip.frame_count) / cost->lookahead, 1.0);
    const double per_pixel = clip.alpha ? cost->bytes_per_pixel_with_alpha : cost->bytes_per_pixel;
    return cost->fixed_bytes + filled * per_pixel * static_cast<double>(clip.size.area());
}

double frame_bytes(PixelFormats formats, Size size) {
    return ((formats.srgb8 ? 4 : 0) + (formats.srgb16 ? 8 : 0) + (formats.linear ? 16 : 0)) *
           static_cast<double>(size.area());
}

/// The sheets are all held until the end, and then compressed one at a time.
double flipbook_bytes(const OutputSettings& output, ClipInfo sheet, std::span<const Destination> outputs) {
    sheet.size = {output.size.width * output.flipbook->width, output.size.height * output.flipbook->height};
    PixelFormats formats{.srgb8 = true};
    double encoder = 0;
    for (const Destination& image : outputs) {
        if (image.kind() == Destination::Kind::discard) continue;
        const EncoderConfig config = image.format().make_config(sheet);
        formats = formats | config.buffers;
        encoder = std::max(encoder, encoder_bytes(config, sheet));
    }
    const auto aov_sheets = std::ssize(output.passes) + std::ranges::count(output.passes, Pass::six_way);
    const double motion_cells = static_cast<double>(std::ranges::count(output.passes, Pass::motion)) *
                                static_cast<double>(MotionCells::bytes_per_pixel * sheet.size.area());
    return 2 * frame_bytes(formats, output.size) + frame_bytes(formats, sheet.size) + motion_cells +
           static_cast<double>(aov_sheets) * frame_bytes({.srgb8 = true}, sheet.size) + encoder;
}

}  // namespace

double output_bytes(const Scene& scene, std::span<const Destination> outputs) {
    const ClipInfo clip = clip_of(scene, {});
    if (scene.output.flipbook) return flipbook_bytes(scene.output, clip, outputs);

    PixelFormats formats;
    double encoders = 0;
    int64_t threads = 0;
    int64_t frames = 1;
    for (const Destination& output : outputs) {
        if (output.kind() == Destination::Kind::discard) continue;
        if (output.kind() != Destination::Kind::still) frames = clip.frame_count;
        const int64_t count = output.kind() == Destination::Kind::sequence
                                  ? std::min<int64_t>({thread_count(), EncoderPool::max_threads, frames})
                                  : 1;
        const EncoderConfig config = output.format().make_config(clip);
        formats = formats | config.buffers;
        encoders += static_cast<double>(count) * encoder_bytes(config, clip);
        threads += count;
    }
    // Of the pool's buffers, only those that are used take memory.
    const int64_t buffers =
        std::min({threads + 1, frames, static_cast<int64_t>(EncoderPool::buffer_count(threads, clip.size))});
    return static_cast<double>(buffers) * frame_bytes(formats, clip.size) + encoders;
}

}  // namespace plume
