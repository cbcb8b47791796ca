#include "raster/tile.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>

#include "raster/volume/tile_marcher.h"
#include "splat/light/dynamic_lighting.h"

#define HWY_TARGET_INCLUDE "raster/tile.cpp"
#include "raster/coverage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// A patch is the rectangle of pixels in one SIMD vector: a whole microtile, or part of one.
constexpr int patch_width = lanes < 4 ? lanes : 4;
constexpr int patch_height = lanes / patch_width;

/// What may lie in front of a splat. Each case has its own inner loop, so unoccluded splats skip the depth test.
enum class Occlusion { none, solids, glass, volumes };

/// A tile's inputs, and the volumes in front of the splat that is being drawn.
struct SplatJob : TileJob {
    VolumeCover cover;
};

HWY_INLINE Floats load_channel(const float* pixel, size_t index) {
    return hn::Load(float_tag, pixel + index * microtile_pixels);
}
HWY_INLINE void store_channel(float* pixel, size_t index, Floats values) {
    hn::Store(values, float_tag, pixel + index * microtile_pixels);
}

struct PixelSpan {
    int begin;
    int end;
};

/// For each row of microtiles in a tile, the span of pixel columns that the footprint may cover. It saves work on large
/// round or slanted splats, whose boxes are mostly empty.
class RowSpans {
public:
    static constexpr size_t rows = tile_height / microtile_size;
    static_assert(rows <= max_lanes);

    HWY_INLINE RowSpans(const Splat& splat, bool round, glm::vec2 center) {
        const hn::CappedTag<float, rows> tag;
        const hn::RebindToSigned<decltype(tag)> int_row_tag;
        const auto broadcast = [tag](float value) HWY_ATTR { return hn::Set(tag, value); };
        const float pixels_per_u =
            1 / std::copysign(std::max(std::abs(splat.u_per_pixel.x), 1e-6F), splat.u_per_pixel.x);
        const float shear = splat.u_per_pixel.y * pixels_per_u;
        const float u_limit = 1 + 0.5F / splat.edge_sharpness.x;
        constexpr float half_height = 0.5F * (microtile_size - 1);
        for (size_t row = 0; row < rows; row += hn::Lanes(tag)) {
            const auto dy = hn::Load(tag, lane_numbers<float> + row) * broadcast(microtile_size) +
                            broadcast(half_height - center.y);
            const auto min_v = hn::Max(hn::Abs(dy) - broadcast(half_height), broadcast(0)) *
                               broadcast(round ? splat.v_per_pixel.y : 0);
            const auto max_u = hn::Sqrt(hn::Max(broadcast(u_limit * u_limit) - min_v * min_v, broadcast(0)));
            const auto half =
                max_u * broadcast(std::abs(pixels_per_u)) + broadcast(std::abs(shear) * half_height + 0.01F);
            const auto middle = broadcast(center.x + 1) - dy * broadcast(shear);
            const auto column = [&](auto x) HWY_ATTR {
                return hn::ConvertTo(int_row_tag, hn::Min(hn::Max(x, broadcast(0)), broadcast(tile_width)));
            };
            hn::StoreU(column(middle - half), int_row_tag, &begins_[row]);
            hn::StoreU(column(middle + half), int_row_tag, &ends_[row]);
        }
    }

    HWY_INLINE PixelSpan span_at(int y, const TileEntry& box) const {
        return {std::max<int>(begins_[y / microtile_size], box.left) & -microtile_size,
                std::min<int>(ends_[y / microtile_size], box.right)};
    }

private:
    std::array<int32_t, rows> begins_{}, ends_{};
};

/// Shades one patch, tests it against the G-buffer's depths and glass, and blends it under what `target` holds.
template <Footprint footprint, Occlusion occlusion>
HWY_INLINE void blend_patch(const Splat& splat, const SplatJob& job, Floats coverage, Floats u, Floats v, size_t index,
                            ColorTile& target) {
    Texel color{broadcast3(splat.color), broadcast(splat.color.a)};
    if constexpr (footprint == Footprint::image) {
        const Texel texel =
            sample_images(splat, job.atlas, [&](const AtlasImage& image) HWY_ATTR { return image.sample_rgba(u, v); });
        color = {color.rgb * texel.rgb, color.alpha * texel.alpha};
    }
    if constexpr (footprint == Footprint::ribbon) {
        const Texel shading = ribbon_shading(splat, u, v);
        color = {color.rgb * shading.rgb, hn::Min(color.alpha * shading.alpha, broadcast(1))};
    }
    if (occlusion == Occlusion::volumes ? job.gbuffer != nullptr : occlusion != Occlusion::none) {
        const float* depths = job.gbuffer->depths.values.data() + index;
        const auto soft_depth_test = [&](Floats depth) HWY_ATTR {
            return clamp((depth - broadcast(splat.depth)) * broadcast(splat.depth_fade_rate), 0, 1);
        };
        coverage = coverage * mix(soft_depth_test(load_channel(depths, 1)), soft_depth_test(load_channel(depths, 0)),
                                  load_channel(depths, 2));
        if (occlusion == Occlusion::volumes ? splat.depth > job.gbuffer->nearest_glass
                                            : occlusion == Occlusion::glass) {
            const float* pane = job.gbuffer->glass.values.data() + index;
            const Mask behind = load_channel(depths, 3) < broadcast(splat.depth);
            const Floats3 glass_light{load_channel(pane, 0), load_channel(pane, 1), load_channel(pane, 2)};
            const Floats3 dimmed = color.rgb * load_channel(pane, 3) + glass_light * color.alpha;
            color.rgb = {hn::IfThenElse(behind, dimmed.x, color.rgb.x), hn::IfThenElse(behind, dimmed.y, color.rgb.y),
                         hn::IfThenElse(behind, dimmed.z, color.rgb.z)};
        }
    }
    if constexpr (occlusion == Occlusion::volumes) {
        // As behind glass. The splat hides the volumes, which are blended last, so it carries their light.
        const auto cover = [&](size_t channel) HWY_ATTR {
            return mix(load_channel(&job.cover.nearer->values[index], channel),
                       load_channel(&job.cover.further->values[index], channel), broadcast(job.cover.fraction));
        };
        color.rgb = color.rgb * cover(3) + Floats3{cover(0), cover(1), cover(2)} * color.alpha;
    }
    float* pixel = target.values.data() + index;
    const Floats transmittance = load_channel(pixel, 3);
    const Floats weight = coverage * transmittance;
    store_channel(pixel, 0, load_channel(pixel, 0) + weight * color.rgb.x);
    store_channel(pixel, 1, load_channel(pixel, 1) + weight * color.rgb.y);
    store_channel(pixel, 2, load_channel(pixel, 2) + weight * color.rgb.z);
    store_channel(pixel, 3, transmittance - weight * color.alpha);
}

/// The offsets of a patch's pixels from a splat's centre. Centres are multiples of 1/256, so adding whole pixels is
/// exact, and the result is the same for every vector width.
struct PixelOffsets {
    Floats x, y;

    HWY_INLINE PixelOffsets(size_t first_pixel, glm::vec2 center) {
        const Ints pixel = iota(static_cast<int32_t>(first_pixel));
        x = hn::ConvertTo(float_tag, pixel & broadcast_int(3)) - broadcast(center.x);
        y = hn::ConvertTo(float_tag, hn::ShiftRight<2>(pixel)) - broadcast(center.y);
    }
};

template <Footprint footprint>
constexpr bool is_round = footprint == Footprint::soft || footprint == Footprint::disc;

/// Blends the patches of one span of the row at `y`.
template <Footprint footprint, Occlusion occlusion>
HWY_INLINE void rasterize_span(const Splat& splat, const SplatJob& job, const PixelOffsets& offsets, int y,
                               PixelSpan span, ColorTile& target) {
    const Floats dy = offsets.y + broadcast(static_cast<float>(y));
    const Floats row_u = dy * broadcast(splat.u_per_pixel.y);
    const Floats row_v = dy * broadcast(splat.v_per_pixel.y);
    Floats dx = offsets.x + broadcast(static_cast<float>(span.begin));
    size_t index = ColorTile::index_of(span.begin, y);
    for (int x = span.begin; x < span.end; x += patch_width, dx = dx + broadcast(patch_width)) {
        const Floats u = row_u + dx * broadcast(splat.u_per_pixel.x);
        const Floats v = is_round<footprint> ? row_v : row_v + dx * broadcast(splat.v_per_pixel.x);
        blend_patch<footprint, occlusion>(splat, job, footprint_coverage<footprint>(splat, job.atlas, u, v), u, v,
                                          index, target);
        index = patch_width == microtile_size ? index + ColorTile::microtile_floats
                                              : ColorTile::index_of(x + patch_width, y);
    }
}

/// The fast path for `soft`. Along a row 1 - u² - v² is a parabola, so forward differencing advances it with two
/// additions per microtile.
template <Occlusion occlusion>
HWY_INLINE void rasterize_soft_span(const Splat& splat, const SplatJob& job, glm::vec2 center, int y, PixelSpan span,
                                    ColorTile& target) {
    constexpr size_t vectors = microtile_pixels / lanes;
    const float step = microtile_size * splat.u_per_pixel.x;
    Floats falloff[vectors];
    Floats difference[vectors];
#pragma GCC unroll 4
    for (size_t vector = 0; vector < vectors; ++vector) {
        const PixelOffsets offsets(vector * lanes, center - glm::vec2(span.begin, y));
        const Floats u = offsets.y * broadcast(splat.u_per_pixel.y) + offsets.x * broadcast(splat.u_per_pixel.x);
        const Floats v = offsets.y * broadcast(splat.v_per_pixel.y);
        falloff[vector] = (broadcast(1) - v * v) - u * u;
        difference[vector] = u * broadcast(2 * step) + broadcast(step * step);
    }
    size_t index = ColorTile::index_of(span.begin, y);
    for (int x = span.begin; x < span.end; x += microtile_size, index += ColorTile::microtile_floats) {
#pragma GCC unroll 4
        for (size_t vector = 0; vector < vectors; ++vector) {
            const Floats inside = hn::Max(falloff[vector], broadcast(0));
            blend_patch<Footprint::soft, occlusion>(splat, job, inside * inside, inside, inside, index + vector * lanes,
                                                    target);
            falloff[vector] = falloff[vector] - difference[vector];
            difference[vector] = difference[vector] + broadcast(2 * step * step);
        }
    }
}

/// `splat` and `box` are passed by value, so that the compiler knows that stores to `target` do not alias them.
template <Footprint footprint, Occlusion occlusion>
HWY_INLINE void rasterize_splat(const Splat splat, const TileEntry box, const SplatJob& job, ColorTile& target) {
    constexpr int max_width_without_spans = 12;
    const glm::vec2 center = splat.center - glm::vec2(job.left, job.top) - 0.5F;
    const PixelOffsets offsets(0, center);
    // A spark touches one to four microtiles. Always drawing four is faster than mispredicting which.
    if constexpr (footprint == Footprint::soft && lanes == microtile_pixels) {
        const int left = std::min(box.left & -microtile_size, tile_width - 2 * microtile_size);
        const int top = std::min(box.top & -microtile_size, tile_height - 2 * microtile_size);
        if (std::max(box.right - left, box.bottom - top) <= 2 * microtile_size) {
#pragma GCC unroll 4
            for (int corner = 0; corner < 4; ++corner) {
                const int x = left + corner % 2 * microtile_size;
                rasterize_span<footprint, occlusion>(splat, job, offsets, top + corner / 2 * microtile_size, {x, x + 1},
                                                     target);
            }
            return;
        }
    }
    if (box.right - box.left <= max_width_without_spans) {
        for (int y = box.top & -patch_height; y < box.bottom; y += patch_height) {
            rasterize_span<footprint, occlusion>(splat, job, offsets, y, {box.left & -patch_width, box.right}, target);
        }
        return;
    }
    const RowSpans spans(splat, is_round<footprint>, center);
    for (int y = box.top & -microtile_size; y < box.bottom; y += microtile_size) {
        if constexpr (footprint == Footprint::soft) {
            rasterize_soft_span<occlusion>(splat, job, center, y, spans.span_at(y, box), target);
        } else {
            for (int row = y; row < y + microtile_size; row += patch_height) {
                rasterize_span<footprint, occlusion>(splat, job, offsets, row, spans.span_at(y, box), target);
            }
        }
    }
}

template <Footprint footprint>
HWY_INLINE void rasterize_with_occlusion(const Splat& splat, const TileEntry& box, const SplatJob& job,
                                         ColorTile& target) {
    const GBufferTile* gbuffer = job.gbuffer;
    if (job.cover.nearer != nullptr) {
        rasterize_splat<footprint, Occlusion::volumes>(splat, box, job, target);
    } else if (gbuffer != nullptr && splat.depth > gbuffer->nearest_glass) {
        rasterize_splat<footprint, Occlusion::glass>(splat, box, job, target);
    } else if (gbuffer != nullptr && (gbuffer->nearest_solid - splat.depth) * splat.depth_fade_rate < 1) {
        rasterize_splat<footprint, Occlusion::solids>(splat, box, job, target);
    } else {
        rasterize_splat<footprint, Occlusion::none>(splat, box, job, target);
    }
}

/// Not inlined, so that the loop over splats keeps its registers for `soft`, the most common footprint.
HWY_NOINLINE void rasterize_uncommon(const Splat& splat, const TileEntry& box, const SplatJob& job, ColorTile& target) {
    switch (splat.footprint()) {
        case Footprint::disc:
            return rasterize_with_occlusion<Footprint::disc>(splat, box, job, target);
        case Footprint::square:
            return rasterize_with_occlusion<Footprint::square>(splat, box, job, target);
        case Footprint::ribbon:
            return rasterize_with_occlusion<Footprint::ribbon>(splat, box, job, target);
        case Footprint::mask:
            return rasterize_with_occlusion<Footprint::mask>(splat, box, job, target);
        default:
            return rasterize_with_occlusion<Footprint::image>(splat, box, job, target);
    }
}

HWY_INLINE void clear(ColorTile& target) {
    for (size_t microtile = 0; microtile < target.values.size(); microtile += ColorTile::microtile_floats) {
        for (size_t first_pixel = 0; first_pixel < microtile_pixels; first_pixel += lanes) {
            for (size_t index = 0; index < 4; ++index) {
                store_channel(&target.values[microtile + first_pixel], index, broadcast(index == 3 ? 1 : 0));
            }
        }
    }
}

/// Flushes tiny transmittances to 0 before they become slow subnormal numbers. Returns true if the whole tile is then
/// opaque, so that the remaining splats can be skipped.
HWY_INLINE bool flush_opaque_pixels(ColorTile& target) {
    Floats max_transmittance = broadcast(0);
    for (size_t microtile = 0; microtile < target.values.size(); microtile += ColorTile::microtile_floats) {
        for (size_t first_pixel = 0; first_pixel < microtile_pixels; first_pixel += lanes) {
            float* pixel = &target.values[microtile + first_pixel];
            const Floats transmittance =
                hn::IfThenElseZero(load_channel(pixel, 3) > broadcast(1e-6F), load_channel(pixel, 3));
            store_channel(pixel, 3, transmittance);
            max_transmittance = hn::Max(max_transmittance, transmittance);
        }
    }
    return hn::AllTrue(float_tag, max_transmittance == broadcast(0));
}

void blend_under_simd(const ColorTile& layer, ColorTile& target) {
    for (size_t microtile = 0; microtile < target.values.size(); microtile += ColorTile::microtile_floats) {
        for (size_t index = microtile; index < microtile + microtile_pixels; index += lanes) {
            float* pixel = &target.values[index];
            const Floats transmittance = load_channel(pixel, 3);
            for (size_t channel = 0; channel < 3; ++channel) {
                store_channel(
                    pixel, channel,
                    load_channel(pixel, channel) + load_channel(&layer.values[index], channel) * transmittance);
            }
            store_channel(pixel, 3, load_channel(&layer.values[index], 3) * transmittance);
        }
    }
}

void rasterize_tile_simd(const TileJob& shared_job, ColorTile& target) {
    constexpr size_t prefetch_distance = 12;
    constexpr size_t splats_between_flushes = 512;
    SplatJob job{shared_job, {}};
    clear(target);
    for (size_t index = 0; index < job.entries.size(); ++index) {
        hwy::Prefetch(job.splats + job.entries[std::min(index + prefetch_distance, job.entries.size() - 1)].row);
        const TileEntry& entry = job.entries[index];
        const Splat& splat = job.splats[entry.row];
        if (job.gbuffer != nullptr && splat.depth > job.gbuffer->farthest_solid) continue;
        if (job.volumes != nullptr && splat.depth > job.volumes->front())
            job.cover = job.volumes->cover_at(splat.depth);
        if (splat.footprint() == Footprint::soft) {
            rasterize_with_occlusion<Footprint::soft>(splat, entry, job, target);
        } else {
            rasterize_uncommon(splat, entry, job, target);
        }
        if ((index + 1) % splats_between_flushes == 0 && flush_opaque_pixels(target)) break;
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(rasterize_tile_simd);
HWY_EXPORT(blend_under_simd);

bool GBufferTile::needs_relighting(const DynamicLighting& lighting) const {
    return has_surfaces && (lighting.shadow || !lighting.fires.empty());
}

void rasterize_tile(const TileJob& job, ColorTile& target) {
    HWY_DYNAMIC_DISPATCH(rasterize_tile_simd)(job, target);
}

void blend_under(const ColorTile& layer, ColorTile& target) {
    HWY_DYNAMIC_DISPATCH(blend_under_simd)(layer, target);
}

}  // namespace plume
#endif
