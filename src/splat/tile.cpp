#include "splat/tile.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>

#include "splat/world_light.h"

#define HWY_TARGET_INCLUDE "splat/tile.cpp"
#include "splat/footprints-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// A patch is the rectangle of pixels in one SIMD vector: a whole microtile, or part of one.
constexpr int patch_width = lanes < 4 ? lanes : 4;
constexpr int patch_height = lanes / patch_width;

/// What may lie in front of a splat. Each case has its own inner loop, so unoccluded splats skip the depth test.
enum class Hindrance { none, solids, glass };

HWY_INLINE Floats channel(const float* pixel, size_t index) {
    return hn::Load(float_tag, pixel + index * block_pixels);
}
HWY_INLINE void set_channel(float* pixel, size_t index, Floats values) {
    hn::Store(values, float_tag, pixel + index * block_pixels);
}

struct Run {
    int begin;
    int end;
};

/// For each row of microtiles in a tile, the span of pixel columns that the footprint may cover. It saves work on large
/// round or slanted splats, whose boxes are mostly empty.
class Trim {
public:
    static constexpr size_t rows = tile_height / block_side;

    HWY_INLINE Trim(const Splat& splat, bool round, glm::vec2 center) {
        const hn::CappedTag<float, rows> tag;
        const hn::RebindToSigned<decltype(tag)> int_rows;
        const auto every = [tag](float value) HWY_ATTR { return hn::Set(tag, value); };
        const float pixels_per_u =
            1 / std::copysign(std::max(std::abs(splat.u_per_pixel.x), 1e-6F), splat.u_per_pixel.x);
        const float slant = splat.u_per_pixel.y * pixels_per_u;
        const float reach = 1 + 0.5F / splat.edge_sharpness.x;
        constexpr float half_height = 0.5F * (block_side - 1);
        for (size_t row = 0; row < rows; row += hn::Lanes(tag)) {
            const auto dy = hn::Iota(tag, static_cast<float>(row)) * every(block_side) + every(half_height - center.y);
            const auto least_v =
                hn::Max(hn::Abs(dy) - every(half_height), every(0)) * every(round ? splat.v_per_pixel.y : 0);
            const auto most_u = hn::Sqrt(hn::Max(every(reach * reach) - least_v * least_v, every(0)));
            const auto half = most_u * every(std::abs(pixels_per_u)) + every(std::abs(slant) * half_height + 0.01F);
            const auto middle = every(center.x + 1) - dy * every(slant);
            const auto column = [&](auto x) HWY_ATTR {
                return hn::ConvertTo(int_rows, hn::Min(hn::Max(x, every(0)), every(tile_width)));
            };
            hn::StoreU(column(middle - half), int_rows, &begins_[row]);
            hn::StoreU(column(middle + half), int_rows, &ends_[row]);
        }
    }

    HWY_INLINE Run of(int y, const TileEntry& box) const {
        return {std::max<int>(begins_[y / block_side], box.left) & -block_side,
                std::min<int>(ends_[y / block_side], box.right)};
    }

private:
    std::array<int32_t, rows> begins_{}, ends_{};
};

/// Shades one patch, tests it against the G-buffer's depths and glass, and blends it under what `target` holds.
template <Footprint footprint, Hindrance hindrance>
HWY_INLINE void lay_patch(const Splat& splat, const TileJob& job, Floats cover, Floats u, Floats v, size_t index,
                          Canvas& canvas) {
    Texel color{all3(splat.color), all(splat.color.a)};
    if constexpr (footprint == Footprint::picture) {
        const Texel texel =
            read_images(splat, job.atlas, [&](const AtlasImage& image) HWY_ATTR { return image.picture(u, v); });
        color = {color.rgb * texel.rgb, color.alpha * texel.alpha};
    }
    if constexpr (footprint == Footprint::ribbon) {
        const Texel shading = ribbon_shading(splat, u, v);
        color = {color.rgb * shading.rgb, hn::Min(color.alpha * shading.alpha, all(1))};
    }
    if constexpr (hindrance != Hindrance::none) {
        const float* depths = job.backdrop->depths.values.data() + index;
        const auto before = [&](Floats depth)
                                HWY_ATTR { return clamp((depth - all(splat.depth)) * all(splat.fade_rate), 0, 1); };
        cover = cover * mix(before(channel(depths, 1)), before(channel(depths, 0)), channel(depths, 2));
        if constexpr (hindrance == Hindrance::glass) {
            const float* pane = job.backdrop->glass.values.data() + index;
            const Mask behind = channel(depths, 3) < all(splat.depth);
            const Floats3 sheen{channel(pane, 0), channel(pane, 1), channel(pane, 2)};
            const Floats3 dimmed = color.rgb * channel(pane, 3) + sheen * color.alpha;
            color.rgb = {hn::IfThenElse(behind, dimmed.x, color.rgb.x), hn::IfThenElse(behind, dimmed.y, color.rgb.y),
                         hn::IfThenElse(behind, dimmed.z, color.rgb.z)};
        }
    }
    float* pixel = canvas.values.data() + index;
    const Floats showing = channel(pixel, 3);
    const Floats weight = cover * showing;
    set_channel(pixel, 0, channel(pixel, 0) + weight * color.rgb.x);
    set_channel(pixel, 1, channel(pixel, 1) + weight * color.rgb.y);
    set_channel(pixel, 2, channel(pixel, 2) + weight * color.rgb.z);
    set_channel(pixel, 3, showing - weight * color.alpha);
}

/// The offsets of a patch's pixels from a splat's centre. Centres are multiples of 1/256, so adding whole pixels is
/// exact, and the result is the same for every vector width.
struct Offsets {
    Floats x, y;

    HWY_INLINE Offsets(size_t part, glm::vec2 center) {
        const Ints pixel = hn::Iota(int_tag, static_cast<int32_t>(part));
        x = hn::ConvertTo(float_tag, pixel & all_ints(3)) - all(center.x);
        y = hn::ConvertTo(float_tag, hn::ShiftRight<2>(pixel)) - all(center.y);
    }
};

template <Footprint footprint>
constexpr bool is_round = footprint == Footprint::soft || footprint == Footprint::disc;

/// Blends the patches of one span of the row at `y`.
template <Footprint footprint, Hindrance hindrance>
HWY_INLINE void lay_run(const Splat& splat, const TileJob& job, const Offsets& offsets, int y, Run run,
                        Canvas& canvas) {
    const Floats dy = offsets.y + all(static_cast<float>(y));
    const Floats row_u = dy * all(splat.u_per_pixel.y);
    const Floats row_v = dy * all(splat.v_per_pixel.y);
    Floats dx = offsets.x + all(static_cast<float>(run.begin));
    size_t index = Canvas::index_of(run.begin, y);
    for (int x = run.begin; x < run.end; x += patch_width, dx = dx + all(patch_width)) {
        const Floats u = row_u + dx * all(splat.u_per_pixel.x);
        const Floats v = is_round<footprint> ? row_v : row_v + dx * all(splat.v_per_pixel.x);
        lay_patch<footprint, hindrance>(splat, job, coverage<footprint>(splat, job.atlas, u, v), u, v, index, canvas);
        index = patch_width == block_side ? index + Canvas::block_floats : Canvas::index_of(x + patch_width, y);
    }
}

/// The fast path for `soft`. Along a row 1 - u² - v² is a parabola, so forward differencing advances it with two
/// additions per microtile.
template <Hindrance hindrance>
HWY_INLINE void lay_soft_blocks(const Splat& splat, const TileJob& job, glm::vec2 center, int y, Run run,
                                Canvas& canvas) {
    constexpr size_t parts = block_pixels / lanes;
    const float step = block_side * splat.u_per_pixel.x;
    Floats root[parts];
    Floats fall[parts];
#pragma GCC unroll 4
    for (size_t part = 0; part < parts; ++part) {
        const Offsets offsets(part * lanes, center - glm::vec2(run.begin, y));
        const Floats u = offsets.y * all(splat.u_per_pixel.y) + offsets.x * all(splat.u_per_pixel.x);
        const Floats v = offsets.y * all(splat.v_per_pixel.y);
        root[part] = (all(1) - v * v) - u * u;
        fall[part] = u * all(2 * step) + all(step * step);
    }
    size_t index = Canvas::index_of(run.begin, y);
    for (int x = run.begin; x < run.end; x += block_side, index += Canvas::block_floats) {
#pragma GCC unroll 4
        for (size_t part = 0; part < parts; ++part) {
            const Floats inside = hn::Max(root[part], all(0));
            lay_patch<Footprint::soft, hindrance>(splat, job, inside * inside, inside, inside, index + part * lanes,
                                                  canvas);
            root[part] = root[part] - fall[part];
            fall[part] = fall[part] + all(2 * step * step);
        }
    }
}

/// `splat` and `box` are passed by value, so that the compiler knows that stores to `target` do not alias them.
template <Footprint footprint, Hindrance hindrance>
HWY_INLINE void lay(const Splat splat, const TileEntry box, const TileJob& job, Canvas& canvas) {
    constexpr int widest_untrimmed = 12;
    const glm::vec2 center = splat.center - glm::vec2(job.left, job.top) - 0.5F;
    const Offsets offsets(0, center);
    if (box.right - box.left <= widest_untrimmed) {
        for (int y = box.top & -patch_height; y < box.bottom; y += patch_height) {
            lay_run<footprint, hindrance>(splat, job, offsets, y, {box.left & -patch_width, box.right}, canvas);
        }
        return;
    }
    const Trim trim(splat, is_round<footprint>, center);
    for (int y = box.top & -block_side; y < box.bottom; y += block_side) {
        if constexpr (footprint == Footprint::soft) {
            lay_soft_blocks<hindrance>(splat, job, center, y, trim.of(y, box), canvas);
        } else {
            for (int row = y; row < y + block_side; row += patch_height) {
                lay_run<footprint, hindrance>(splat, job, offsets, row, trim.of(y, box), canvas);
            }
        }
    }
}

template <Footprint footprint>
HWY_INLINE void lay_in_world(const Splat& splat, const TileEntry& box, const TileJob& job, Canvas& canvas) {
    const TileBackdrop* backdrop = job.backdrop;
    if (backdrop != nullptr && splat.depth > backdrop->nearest_glass) {
        lay<footprint, Hindrance::glass>(splat, box, job, canvas);
    } else if (backdrop != nullptr && (backdrop->nearest_solid - splat.depth) * splat.fade_rate < 1) {
        lay<footprint, Hindrance::solids>(splat, box, job, canvas);
    } else {
        lay<footprint, Hindrance::none>(splat, box, job, canvas);
    }
}

/// Not inlined, so that the loop over splats keeps its registers for `soft`, the most common footprint.
HWY_NOINLINE void lay_uncommon(const Splat& splat, const TileEntry& box, const TileJob& job, Canvas& canvas) {
    switch (splat.footprint()) {
        case Footprint::disc:
            return lay_in_world<Footprint::disc>(splat, box, job, canvas);
        case Footprint::square:
            return lay_in_world<Footprint::square>(splat, box, job, canvas);
        case Footprint::ribbon:
            return lay_in_world<Footprint::ribbon>(splat, box, job, canvas);
        case Footprint::mask:
            return lay_in_world<Footprint::mask>(splat, box, job, canvas);
        default:
            return lay_in_world<Footprint::picture>(splat, box, job, canvas);
    }
}

HWY_INLINE void clear(Canvas& canvas) {
    for (size_t block = 0; block < canvas.values.size(); block += Canvas::block_floats) {
        for (size_t part = 0; part < block_pixels; part += lanes) {
            for (size_t index = 0; index < 4; ++index) {
                set_channel(&canvas.values[block + part], index, all(index == 3 ? 1 : 0));
            }
        }
    }
}

/// Flushes tiny transmittances to 0 before they become slow subnormal numbers. Returns true if the whole tile is then
/// opaque, so that the remaining splats can be skipped.
HWY_INLINE bool close_pixels(Canvas& canvas) {
    Floats most = all(0);
    for (size_t block = 0; block < canvas.values.size(); block += Canvas::block_floats) {
        for (size_t part = 0; part < block_pixels; part += lanes) {
            float* pixel = &canvas.values[block + part];
            const Floats showing = hn::IfThenElseZero(channel(pixel, 3) > all(1e-6F), channel(pixel, 3));
            set_channel(pixel, 3, showing);
            most = hn::Max(most, showing);
        }
    }
    return hn::AllTrue(float_tag, most == all(0));
}

void lay_all(const TileJob& shared_job, Canvas& canvas) {
    constexpr size_t look_ahead = 12;
    constexpr size_t splats_between_closings = 512;
    const TileJob job = shared_job;
    clear(canvas);
    for (size_t index = 0; index < job.entries.size(); ++index) {
        hwy::Prefetch(job.splats + job.entries[std::min(index + look_ahead, job.entries.size() - 1)].row);
        const TileEntry& entry = job.entries[index];
        const Splat& splat = job.splats[entry.row];
        if (job.backdrop != nullptr && splat.depth > job.backdrop->furthest_solid) continue;
        if (splat.footprint() == Footprint::soft) {
            lay_in_world<Footprint::soft>(splat, entry, job, canvas);
        } else {
            lay_uncommon(splat, entry, job, canvas);
        }
        if ((index + 1) % splats_between_closings == 0 && close_pixels(canvas)) break;
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(lay_all);

bool TileBackdrop::changes_under(const WorldLight& light) const {
    return reflects && (light.shadow || !light.fires.empty());
}

void lay_splats(const TileJob& job, Canvas& canvas) {
    HWY_DYNAMIC_DISPATCH(lay_all)(job, canvas);
}

}  // namespace plume
#endif
