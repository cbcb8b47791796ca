#include "splat/tile.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#define HWY_TARGET_INCLUDE "splat/tile.cpp"
#include "splat/footprints-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Red, green, blue, and the share of what lies behind that still shows.
using Canvas = TilePlanes<4>;

/// The pixels in one vector.
constexpr int patch_width = lanes < 4 ? lanes : 4;
constexpr int patch_height = lanes / patch_width;

/// What may stand between the eye and a splat.
enum class Hindrance { none, solids, glass };

HWY_INLINE Floats channel(const float* pixel, size_t index) {
    return hn::Load(float_tag, pixel + index * Canvas::channel_stride);
}
HWY_INLINE void set_channel(float* pixel, size_t index, Floats values) {
    hn::Store(values, float_tag, pixel + index * Canvas::channel_stride);
}

struct Run {
    int begin;
    int end;
};

/// Narrows `columns` to those where u lies within the footprint, for the rows from `dy` to `dy + patch_height`.
template <Footprint footprint>
HWY_INLINE Run trim(Run columns, const Splat& splat, float center_x, float dy) {
    const float last_dy = dy + (patch_height - 1);
    float reach = 1 + 0.5F / splat.edge_sharpness.x;
    if constexpr (footprint == Footprint::soft || footprint == Footprint::disc) {
        const float least_v = std::max({dy, -last_dy, 0.F}) * splat.v_per_pixel.y;
        reach = std::sqrt(std::max(0.F, reach * reach - least_v * least_v));
    } else if (std::abs(splat.u_per_pixel.x) < 1e-6F) {
        return columns;
    }
    const float pixels_per_u = 1 / splat.u_per_pixel.x;
    const float slant = splat.u_per_pixel.y * pixels_per_u;
    const float middle = center_x - slant * 0.5F * (dy + last_dy);
    const float half = std::abs(reach * pixels_per_u) + std::abs(slant) * (0.5F * (patch_height - 1)) + 0.01F;
    const auto column = [](float x) { return static_cast<int>(std::clamp(x + 1, 0.F, float{tile_width})); };
    return {std::max(columns.begin, column(middle - half) & -patch_width),
            std::min(columns.end, column(middle + half))};
}

template <Footprint footprint, Hindrance hindrance>
HWY_INLINE void lay_patch(const Splat& splat, const TileJob& job, Floats u, Floats v, size_t index, Canvas& canvas) {
    Floats cover = coverage<footprint>(splat, job.atlas, u, v);
    Texel color{all3(splat.color), all(splat.color.a)};
    if constexpr (footprint == Footprint::picture) {
        const Texel texel =
            read_images(splat, job.atlas, [&](const AtlasImage& image) HWY_ATTR { return image.picture(u, v); });
        color = {color.rgb * texel.rgb, color.alpha * texel.alpha};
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

/// `splat` is a copy, so that the stores to the canvas cannot seem to change it.
template <Footprint footprint, Hindrance hindrance>
HWY_INLINE void lay(const Splat splat, const PixelBox& box, const TileJob& job, Canvas& canvas) {
    const Run columns{std::max(box.left - job.left, 0) & -patch_width, std::min(box.right - job.left, tile_width)};
    const Run rows{std::max(box.top - job.top, 0) & -patch_height, std::min(box.bottom - job.top, tile_height)};
    const float center_x = splat.center.x - static_cast<float>(job.left) - 0.5F;
    const float center_y = splat.center.y - static_cast<float>(job.top) - 0.5F;
    const Ints lane = hn::Iota(int_tag, 0);
    const Floats lane_x = hn::ConvertTo(float_tag, lane & all_ints(3)) - all(center_x);
    const Floats lane_y = hn::ConvertTo(float_tag, hn::ShiftRight<2>(lane)) - all(center_y);
    const bool wide = columns.end - columns.begin > 24;
    constexpr bool round = footprint == Footprint::soft || footprint == Footprint::disc;

    for (int y = rows.begin; y < rows.end; y += patch_height) {
        const Run run = wide ? trim<footprint>(columns, splat, center_x, static_cast<float>(y) - center_y) : columns;
        const Floats dy = lane_y + all(static_cast<float>(y));
        const Floats row_u = dy * all(splat.u_per_pixel.y);
        const Floats row_v = dy * all(splat.v_per_pixel.y);
        // Centres are multiples of 1/256, so these sums are exact and the same for every width of vector.
        Floats dx = lane_x + all(static_cast<float>(run.begin));
        for (int x = run.begin; x < run.end; x += patch_width, dx = dx + all(patch_width)) {
            const Floats u = row_u + dx * all(splat.u_per_pixel.x);
            const Floats v = round ? row_v : row_v + dx * all(splat.v_per_pixel.x);
            const size_t index = Canvas::index_of(0, y) + Canvas::index_of(x & -patch_width, 0);
            lay_patch<footprint, hindrance>(splat, job, u, v, index, canvas);
        }
    }
}

template <Footprint footprint>
HWY_INLINE void lay_in_world(const Splat& splat, const PixelBox& box, const TileJob& job, Canvas& canvas) {
    const TileBackdrop* backdrop = job.backdrop;
    if (backdrop != nullptr && splat.depth > backdrop->nearest_glass) {
        lay<footprint, Hindrance::glass>(splat, box, job, canvas);
    } else if (backdrop != nullptr && (backdrop->nearest_solid - splat.depth) * splat.fade_rate < 1) {
        lay<footprint, Hindrance::solids>(splat, box, job, canvas);
    } else {
        lay<footprint, Hindrance::none>(splat, box, job, canvas);
    }
}

/// Kept out of the loop over splats, whose registers the commonest footprint needs.
HWY_NOINLINE void lay_uncommon(const Splat& splat, const PixelBox& box, const TileJob& job, Canvas& canvas) {
    switch (splat.footprint()) {
        case Footprint::disc:
            return lay_in_world<Footprint::disc>(splat, box, job, canvas);
        case Footprint::square:
            return lay_in_world<Footprint::square>(splat, box, job, canvas);
        case Footprint::mask:
            return lay_in_world<Footprint::mask>(splat, box, job, canvas);
        default:
            return lay_in_world<Footprint::picture>(splat, box, job, canvas);
    }
}

constexpr size_t block_floats = 4 * Canvas::channel_stride;

HWY_INLINE void clear(Canvas& canvas) {
    for (size_t block = 0; block < canvas.values.size(); block += block_floats) {
        for (size_t part = 0; part < Canvas::channel_stride; part += lanes) {
            for (size_t index = 0; index < 4; ++index) {
                set_channel(&canvas.values[block + part], index, all(index == 3 ? 1 : 0));
            }
        }
    }
}

/// Closes the pixels through which next to nothing shows, before they sink into the slow subnormal numbers.
/// True if that is all of them.
HWY_INLINE bool close_pixels(Canvas& canvas) {
    Floats most = all(0);
    for (size_t block = 0; block < canvas.values.size(); block += block_floats) {
        for (size_t part = 0; part < Canvas::channel_stride; part += lanes) {
            float* pixel = &canvas.values[block + part];
            const Floats showing = hn::IfThenElseZero(channel(pixel, 3) > all(1e-6F), channel(pixel, 3));
            set_channel(pixel, 3, showing);
            most = hn::Max(most, showing);
        }
    }
    return hn::AllTrue(float_tag, most == all(0));
}

HWY_INLINE void copy_out(const Canvas& canvas, const TileJob& job, Size size, glm::vec4* layer) {
    const int width = std::min(tile_width, size.width - job.left);
    const int height = std::min(tile_height, size.height - job.top);
    const hn::CappedTag<float, patch_width> tag;
    for (int y = 0; y < height; ++y) {
        HWY_ALIGN float row[4 * tile_width];
        for (size_t x = 0; x < tile_width; x += patch_width) {
            const float* pixel = &canvas.values[Canvas::index_of(x, y)];
            const auto plane = [&](size_t index)
                                   HWY_ATTR { return hn::Load(tag, pixel + index * Canvas::channel_stride); };
            hn::StoreInterleaved4(plane(0), plane(1), plane(2), plane(3), tag, row + 4 * x);
        }
        std::memcpy(layer + static_cast<size_t>(job.top + y) * size.width + job.left, row, width * sizeof(glm::vec4));
    }
}

void lay_all(const TileJob& shared_job, Size size, glm::vec4* layer) {
    constexpr size_t look_ahead = 12;
    constexpr size_t splats_between_closings = 512;
    const TileJob job = shared_job;
    const Splat* splats = job.splats.splats.data();
    const PixelBox* boxes = job.splats.boxes.data();
    Canvas canvas;  // NOLINT(cppcoreguidelines-pro-type-member-init): cleared next
    clear(canvas);
    for (size_t index = 0; index < job.rows.size(); ++index) {
        const uint32_t coming = job.rows[std::min(index + look_ahead, job.rows.size() - 1)];
        hwy::Prefetch(splats + coming);
        hwy::Prefetch(boxes + coming);
        const uint32_t row = job.rows[index];
        if (job.backdrop != nullptr && splats[row].depth > job.backdrop->furthest_solid) continue;
        if (splats[row].footprint() == Footprint::soft) {
            lay_in_world<Footprint::soft>(splats[row], boxes[row], job, canvas);
        } else {
            lay_uncommon(splats[row], boxes[row], job, canvas);
        }
        if ((index + 1) % splats_between_closings == 0 && close_pixels(canvas)) break;
    }
    copy_out(canvas, job, size, layer);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(lay_all);

void draw_tile(const TileJob& job, Size size, glm::vec4* layer) {
    HWY_DYNAMIC_DISPATCH(lay_all)(job, size, layer);
}

}  // namespace plume
#endif
