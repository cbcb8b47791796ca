#include "render/cpu/cpu_bloom.h"

#include "core/parallel.h"
#include "render/post/post_parameters.h"

#define HWY_TARGET_INCLUDE "render/cpu/cpu_bloom.cpp"
#include "raster/half_float-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The mean of each 4 × 4 pixels, for one row of the finest level.
void reduce_frame_row(std::span<const HalfPixel> frame, Size size, int row, std::span<glm::vec4> result) {
    static thread_local std::vector<glm::vec4> sums;
    sums.resize(4 * result.size());
    std::array<const uint16_t*, 4> rows{};
    for (int index = 0; index < 4; ++index)
        rows[index] = frame[static_cast<size_t>(std::min(4 * row + index, size.height - 1)) * size.width].data();
    const auto add_rows = [&](auto tag, size_t first) HWY_ATTR {
        const hn::Rebind<uint16_t, decltype(tag)> bits_tag;
        const auto load = [&](int index) HWY_ATTR {
            return hn::PromoteTo(tag, hn::BitCast(hn::Rebind<hwy::float16_t, decltype(tag)>(),
                                                  hn::LoadU(bits_tag, rows[index] + first)));
        };
        hn::StoreU((load(0) + load(1)) + (load(2) + load(3)), tag, reinterpret_cast<float*>(sums.data()) + first);
    };
    size_t first = 0;
    for (; first + lanes <= 4 * static_cast<size_t>(size.width); first += lanes) add_rows(float_tag, first);
    for (; first < 4 * static_cast<size_t>(size.width); first += 4) add_rows(hn::CappedTag<float, 4>(), first);
    std::fill(sums.begin() + size.width, sums.end(), sums[size.width - 1]);
    for (size_t x = 0; x < result.size(); ++x)
        result[x] = ((sums[4 * x] + sums[4 * x + 1]) + (sums[4 * x + 2] + sums[4 * x + 3])) * (1.F / 16);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

namespace {

HWY_EXPORT(reduce_frame_row);

struct Level {
    Size size;
    ScratchArray<glm::vec4> pixels;
};

/// The taps of a separable filter along one axis: their weights, from a first texel on.
struct Taps {
    int first;
    std::array<float, 4> weights;
};

/// `target` = `target` × `kept` + the filtered `source` × (1 - `kept`).
void filter_level(const Level& source, Taps (*taps_at)(int), float kept, Level& target) {
    const auto height = static_cast<size_t>(target.size.height);
    parallel_chunks(height, chunk_count(height, 16), [&](size_t /*chunk*/, size_t begin, size_t end) {
        std::vector<glm::vec4> line(source.size.width);
        for (size_t y = begin; y < end; ++y) {
            std::ranges::fill(line, glm::vec4(0));
            const Taps down = taps_at(static_cast<int>(y));
            for (int tap = 0; tap < 4; ++tap) {
                const glm::vec4* row =
                    &source.pixels[std::clamp(down.first + tap, 0, source.size.height - 1) * line.size()];
                for (size_t x = 0; x < line.size(); ++x) line[x] += row[x] * down.weights[tap];
            }
            for (int x = 0; x < target.size.width; ++x) {
                const Taps across = taps_at(x);
                glm::vec4 sum(0);
                for (int tap = 0; tap < 4; ++tap)
                    sum += line[std::clamp(across.first + tap, 0, source.size.width - 1)] * across.weights[tap];
                glm::vec4& pixel = target.pixels[y * target.size.width + x];
                pixel = kept > 0 ? pixel * kept + sum * (1 - kept) : sum;
            }
        }
    });
}

/// These two are what the bilinear taps of shaders/bloom.glsl come to.
Taps downsampling_taps(int pixel) {
    return {2 * pixel - 1, {0.25F, 0.25F, 0.25F, 0.25F}};
}

Taps upsampling_taps(int pixel) {
    return {pixel / 2 - 1, {pixel % 2 == 0 ? 0.375F : 0.125F, 0.5F, pixel % 2 == 0 ? 0.125F : 0.375F, 0}};
}

/// The two texels either side of a pixel's centre, and the weight of the second.
std::tuple<int, int, float> linear_taps(int pixel, size_t level, int texels) {
    const float position = std::max((static_cast<float>(pixel) + 0.5F) / static_cast<float>(4 << level) - 0.5F, 0.F);
    const auto first = static_cast<int>(position);
    return {std::min(first, texels - 1), std::min(first + 1, texels - 1), position - static_cast<float>(first)};
}

}  // namespace

CpuBloom::CpuBloom(std::span<const HalfPixel> frame, Size size) : frame_(size) {
    std::vector<Level> levels;
    for (const Size level : bloom_level_sizes(size)) levels.push_back({level, ScratchArray<glm::vec4>(level.area())});
    result_level_ = levels.size() > 1 ? 1 : 0;
    result_size_ = levels[result_level_].size;

    Level& finest = levels.front();
    parallel_for(finest.size.height, [&](size_t y) {
        HWY_DYNAMIC_DISPATCH(reduce_frame_row)
        (frame, frame_, static_cast<int>(y),
         std::span(finest.pixels).subspan(y * finest.size.width, finest.size.width));
    });
    for (size_t level = 1; level < levels.size(); ++level)
        filter_level(levels[level - 1], downsampling_taps, 0, levels[level]);
    for (size_t level = levels.size() - 1; level-- > result_level_;)
        filter_level(levels[level + 1], upsampling_taps, bloom_level_weight(levels.size() - 1 - level), levels[level]);

    const Level& result = levels[result_level_];
    const size_t stride = frame_.width + max_lanes;
    widened_.resize(3 * stride * result_size_.height);
    parallel_for(result.size.height, [&](size_t y) {
        const glm::vec4* texels = &result.pixels[y * result.size.width];
        for (int x = 0; x < frame_.width; ++x) {
            const auto [left, right, fraction] = linear_taps(x, result_level_, result.size.width);
            const glm::vec4 glow = glm::mix(texels[left], texels[right], fraction);
            for (int channel = 0; channel < 3; ++channel) widened_[(3 * y + channel) * stride + x] = glow[channel];
        }
    });
}

CpuBloom::Row CpuBloom::row(int y) const {
    const size_t stride = frame_.width + max_lanes;
    const auto [upper, lower, fraction] = linear_taps(y, result_level_, result_size_.height);
    return {widened_.data() + 3 * stride * upper, widened_.data() + 3 * stride * lower, fraction, stride};
}

}  // namespace plume
#endif
