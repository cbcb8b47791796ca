#include "raster/volume/tile_marcher.h"

#include <algorithm>
#include <bit>
#include <cmath>

#define HWY_TARGET_INCLUDE "raster/volume/tile_marcher.cpp"
#include "splat/volume/emission-inl.h"

#ifndef PLUME_RASTER_VOLUME_TILE_MARCHER_TYPES
#define PLUME_RASTER_VOLUME_TILE_MARCHER_TYPES
namespace plume {

/// The inputs for integrating one slice.
struct SliceJob {
    std::span<const std::unique_ptr<VolumeWindow>> windows;
    int index;
    Slice slice;
    float fade;
    const ViewConstants& constants;
    const GBufferTile* gbuffer;
};

}  // namespace plume
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// A uniform layer of gas: its optical depth, and that times the radiance it would have if it were opaque.
struct Medium {
    Floats depth;
    Floats3 source;
};

/// The media of one slice in a row of microtiles.
class MediumRow {
public:
    HWY_INLINE Medium load(int column, size_t pixel) const {
        const auto channel = [&](size_t index) HWY_ATTR { return hn::Load(float_tag, values_[column][index] + pixel); };
        return {channel(0), {channel(1), channel(2), channel(3)}};
    }
    HWY_INLINE void store(int column, size_t pixel, const Medium& medium) {
        hn::Store(medium.depth, float_tag, values_[column][0] + pixel);
        hn::Store(medium.source.x, float_tag, values_[column][1] + pixel);
        hn::Store(medium.source.y, float_tag, values_[column][2] + pixel);
        hn::Store(medium.source.z, float_tag, values_[column][3] + pixel);
    }
    HWY_INLINE void add(int column, size_t pixel, const Medium& medium) {
        const Medium sum = load(column, pixel);
        store(column, pixel, {sum.depth + medium.depth, sum.source + medium.source});
    }

private:
    HWY_ALIGN float values_[microtile_columns][4][microtile_pixels];
};

/// (1 - e^-depth) / depth, with 1 - e^-depth within 3e-4, and exact as the depth nears 0 or infinity.
HWY_INLINE Floats mean_transmittance(Floats depth) {
    const Floats bounded = hn::Min(depth, broadcast(1e6F));
    // A minimax fit, in the place of (e^depth - 1) / depth.
    const Floats growth = polynomial(bounded, 1.0F, 0.5F, 0.145153F, 0.087975F, -0.021974F, 0.0080545F);
    return growth / (broadcast(1) + depth * growth);
}

/// One channel along the ray through a slice: the piece of the quadratic B-spline of it and its two neighbours.
struct Profile {
    Floats front, control, back;  ///< Bézier points.

    HWY_INLINE Floats mean() const { return (front + control + back) * broadcast(1.F / 3); }
    HWY_INLINE Floats at(const Floats3& basis) const { return dot({front, control, back}, basis); }
    HWY_INLINE Floats lowest() const { return hn::Min(hn::Min(front, back), control); }
    HWY_INLINE Floats highest() const { return hn::Max(hn::Max(front, back), control); }
    /// Half of its steepest slope, per slice.
    HWY_INLINE Floats half_slope() const { return hn::Max(hn::Abs(control - front), hn::Abs(back - control)); }
};

/// One microtile of one layer in three successive slices.
struct Neighbours {
    std::array<const float*, 3> values;

    HWY_INLINE Profile profile(size_t channel, size_t pixel) const {
        const size_t offset = channel * microtile_pixels + pixel;
        const Floats middle = hn::Load(float_tag, values[1] + offset);
        return {(hn::Load(float_tag, values[0] + offset) + middle) * broadcast(0.5F), middle,
                (hn::Load(float_tag, values[2] + offset) + middle) * broadcast(0.5F)};
    }
};

/// One row of microtiles of one layer in three successive slices.
template <size_t channels>
struct NeighbourRows {
    std::array<const float*, 3> values;
    std::array<uint32_t, 3> occupied;

    HWY_INLINE uint32_t any() const { return occupied[0] | occupied[1] | occupied[2]; }
    HWY_INLINE Neighbours at(int column) const {
        alignas(64) static constexpr std::array<float, channels * microtile_pixels> zeros{};
        const auto pick = [&](size_t index) {
            return (occupied[index] >> column & 1) != 0 ? values[index] + column * zeros.size() : zeros.data();
        };
        return {{pick(0), pick(1), pick(2)}};
    }
};

/// A slice's smoke. In thick smoke the front counts for more than the back, which the second term of the Magnus
/// expansion accounts for.
HWY_INLINE Medium smoke_medium(const Neighbours& smoke, size_t pixel, Floats ray_length) {
    const Profile depth = smoke.profile(0, pixel);
    const Floats mean_depth = depth.mean() * ray_length;
    const Floats skew = ray_length / hn::Max(mean_depth * broadcast(3), broadcast(12));
    const Floats front_weight = (broadcast(1.F / 3) + skew * depth.back) * ray_length;
    const Floats back_weight = (broadcast(1.F / 3) - skew * depth.front) * ray_length;
    const Floats3 weights{front_weight, ray_length * broadcast(1.F / 3), back_weight};
    const auto source = [&](size_t channel)
                            HWY_ATTR { return hn::Max(smoke.profile(channel, pixel).at(weights), broadcast(0)); };
    return {mean_depth, {source(1), source(2), source(3)}};
}

/// How many substeps a microtile's fire needs, or 0 if it neither glows nor absorbs. The error falls as the square of
/// their number, so rays that are already dimmed, and gas that barely glows, need fewer.
HWY_INLINE int count_substeps(const Neighbours& fire, const VolumeMaterial& material, const float* transmittances) {
    constexpr float full_glow_kelvin = 600;  // above `min_glow_temperature`
    Floats most = broadcast(0);
    for (size_t pixel = 0; pixel < microtile_pixels; pixel += lanes) {
        const Profile temperature = fire.profile(0, pixel);
        const Profile flame = fire.profile(1, pixel);
        const Floats glow =
            clamp((temperature.highest() - broadcast(min_glow_temperature)) * broadcast(1 / full_glow_kelvin), 0, 1);
        const Floats for_glow = temperature.half_slope() * broadcast(2 / substep_kelvin) * glow;
        const Floats for_sheet =
            hn::IfThenElseZero(flame.lowest() < broadcast(material.sheet_width),
                               flame.half_slope() * broadcast(2 / (substep_sheet_fraction * material.sheet_width)));
        const Floats wanted = hn::Max(for_glow, for_sheet) * hn::Sqrt(hn::Load(float_tag, transmittances + pixel));
        most = hn::Max(most, hn::IfThenElseZero(hn::Max(glow, flame.highest()) > broadcast(0), wanted + broadcast(1)));
    }
    return static_cast<int>(hn::GetLane(hn::MaxOfLanes(float_tag, hn::Min(most, broadcast(max_substeps)))));
}

/// A slice's flame sheet and glow. They are mapped from the interpolated channels in each substep, so they can be
/// thinner than a slice.
HWY_INLINE Medium fire_medium(const Neighbours& smoke, const Neighbours& fire, const VolumeMaterial& material,
                              int substeps, float thickness, size_t pixel, Floats ray_length) {
    const Profile smoke_depth = smoke.profile(0, pixel);
    const Profile temperature = fire.profile(0, pixel);
    const Profile flame = fire.profile(1, pixel);
    const float width = 1 / static_cast<float>(substeps);
    const Floats length = ray_length * broadcast(width);
    Floats sheet_sum = broadcast(0);
    Floats opacity = broadcast(0);
    Floats3 light{broadcast(0), broadcast(0), broadcast(0)};
    for (int substep = 0; substep < substeps; ++substep) {
        const float along = (static_cast<float>(substep) + 0.5F) * width;
        const Floats3 basis = broadcast3(glm::vec3((1 - along) * (1 - along), 2 * along * (1 - along), along * along));
        const Floats sheet = sheet_extinction(material, flame.at(basis)) * broadcast(thickness) * length;
        const Floats depth = smoke_depth.at(basis) * length + sheet;
        const Floats weight = (broadcast(1) - opacity) * (depth * mean_transmittance(depth));
        light =
            light + glow_radiance(material, glow_temperature(material, temperature.at(basis), sheet, depth)) * weight;
        opacity = opacity + weight;
        sheet_sum = sheet_sum + sheet;
    }
    const Floats depth_sum = smoke_depth.mean() * ray_length + sheet_sum;
    return {sheet_sum, light * (depth_sum / (opacity + broadcast(1e-30F)))};
}

/// The near fade and the haze at one slice.
class Atmosphere {
public:
    explicit Atmosphere(const SliceJob& job)
        : fade_(job.fade),
          haze_depth_(static_cast<float>(std::max(job.slice.middle() - job.constants.view.camera_depth, 0.0) /
                                         job.constants.haze_distance)),
          haze_color_(job.constants.haze_color * job.constants.exposure_scale) {}

    HWY_INLINE Medium apply(Medium medium, Floats ray_length) const {
        if (fade_ < 1) medium = {medium.depth * broadcast(fade_), medium.source * broadcast(fade_)};
        if (haze_depth_ == 0) return medium;
        const Floats haze = exp(hn::Max(ray_length * broadcast(-haze_depth_), broadcast(-20)));
        return {medium.depth, medium.source * haze + broadcast3(haze_color_) * (medium.depth * (broadcast(1) - haze))};
    }

private:
    float fade_;
    float haze_depth_;  ///< The optical depth of the haze in front, along the view axis.
    glm::vec3 haze_color_;
};

/// Puts a medium behind what the rays have gathered. With `has_surfaces`, the slice ends at each of the pixel's two
/// solid depths, and is tinted behind glass. Returns whether any of the rays goes on.
template <bool has_surfaces>
HWY_INLINE bool blend_medium(const SliceJob& job, const Medium& medium, size_t microtile, size_t pixel,
                             TileRays& rays) {
    const auto load = [pixel](const float* values, size_t channel)
                          HWY_ATTR { return hn::Load(float_tag, values + channel * microtile_pixels + pixel); };
    float* color = &rays.color.values[microtile * ColorTile::microtile_floats];
    float* path = &rays.paths.values[microtile * rays.paths.microtile_floats];
    const Floats transmittance = load(path, 0);
    // Opacity over optical depth, which stays finite in clear air.
    Floats weight = mean_transmittance(medium.depth);
    Floats far_weight = weight;
    Floats3 source = medium.source;
    Floats visible = broadcast(1);
    if constexpr (has_surfaces) {
        const float* depths = job.gbuffer->depths.microtile(microtile);
        const auto part_before = [&](size_t channel) HWY_ATTR {
            return clamp((load(depths, channel) - broadcast(job.slice.front)) * broadcast(1 / job.slice.thickness), 0,
                         1);
        };
        const auto weight_of = [&](Floats part) HWY_ATTR { return part * mean_transmittance(medium.depth * part); };
        const Floats near_part = part_before(0);
        const Floats far_part = part_before(1);
        const Floats near_coverage = load(depths, 2);
        const Floats whole = weight;
        far_weight = weight_of(far_part);
        weight = mix(far_weight, weight_of(near_part), near_coverage);
        visible = mix(visible, hn::Floor(near_part), near_coverage);
        if (job.slice.back() > job.gbuffer->nearest_glass) {
            const float* pane = job.gbuffer->glass.microtile(microtile);
            const Floats3 tinted =
                source * load(pane, 3) + Floats3{load(pane, 0), load(pane, 1), load(pane, 2)} * medium.depth;
            const Floats behind =
                broadcast(1) -
                hn::Min(weight_of(part_before(3)) / hn::Max(weight, whole * broadcast(1e-6F)), broadcast(1));
            source = source + (tinted - source) * behind;
        }
    }
    const Floats remaining = transmittance - transmittance * far_weight * medium.depth;
    const Mask goes_on = remaining > broadcast(min_ray_transmittance);
    weight = weight * transmittance;
    // What a ray that ends would still let through is dropped, so that thick smoke is quite opaque.
    const Floats dropped = hn::IfThenZeroElse(goes_on, remaining * visible);
    const auto store = [pixel](Floats value, float* values, size_t channel)
                           HWY_ATTR { hn::Store(value, float_tag, values + channel * microtile_pixels + pixel); };
    store(load(color, 0) + source.x * weight, color, 0);
    store(load(color, 1) + source.y * weight, color, 1);
    store(load(color, 2) + source.z * weight, color, 2);
    store(hn::Max(load(color, 3) - weight * medium.depth - dropped, broadcast(0)), color, 3);
    store(hn::IfThenElseZero(goes_on, remaining), path, 0);
    return !hn::AllFalse(float_tag, goes_on);
}

HWY_INLINE Floats ray_length_at(const TileRays& rays, size_t microtile, size_t pixel) {
    return hn::Load(float_tag, rays.paths.microtile(microtile) + microtile_pixels + pixel);
}

/// Adds one volume's part of the slice to the `wanted` microtiles of a row. Each stage has its own short loop, so that
/// the processor can overlap the microtiles.
HWY_NOINLINE void add_volume(const SliceJob& job, const VolumeWindow& window, const TileRays& rays, int row,
                             uint32_t wanted, MediumRow& media) {
    const size_t first = static_cast<size_t>(row) * microtile_columns;
    NeighbourRows<4> smoke;
    NeighbourRows<2> fire;
    for (int index = 0; index < 3; ++index) {
        const SliceImage& image = window.images[(job.index + index + 2) % 3];
        smoke.values[index] = image.smoke.microtile(first);
        smoke.occupied[index] = image.occupied.smoke[row];
        fire.values[index] = image.fire.microtile(first);
        fire.occupied[index] = image.occupied.fire[row];
    }
    for (uint32_t bits = smoke.any() & wanted; bits != 0; bits &= bits - 1) {
        const int column = std::countr_zero(bits);
        const Neighbours neighbours = smoke.at(column);
#pragma GCC unroll 2
        for (size_t pixel = 0; pixel < microtile_pixels; pixel += lanes)
            media.add(column, pixel, smoke_medium(neighbours, pixel, ray_length_at(rays, first + column, pixel)));
    }
    const VolumeMaterial material = window.sampler.volume->material;
    std::array<int, microtile_columns> substeps;
    for (uint32_t bits = fire.any() & wanted; bits != 0; bits &= bits - 1) {
        const int column = std::countr_zero(bits);
        substeps[column] = count_substeps(fire.at(column), material, rays.paths.microtile(first + column));
    }
    for (uint32_t bits = fire.any() & wanted; bits != 0; bits &= bits - 1) {
        const int column = std::countr_zero(bits);
        for (size_t pixel = 0; substeps[column] > 0 && pixel < microtile_pixels; pixel += lanes) {
            media.add(column, pixel,
                      fire_medium(smoke.at(column), fire.at(column), material, substeps[column], job.slice.thickness,
                                  pixel, ray_length_at(rays, first + column, pixel)));
        }
    }
}

HWY_NOINLINE void blend_row(const SliceJob& job, const MediumRow& media, int row, uint32_t wanted, TileRays& rays) {
    const Atmosphere atmosphere(job);
    const float back = job.slice.back();
    uint32_t ended = 0;
    for (uint32_t bits = wanted; bits != 0; bits &= bits - 1) {
        const int column = std::countr_zero(bits);
        const size_t microtile = row * microtile_columns + column;
        const bool has_surfaces = back > rays.nearest_surface[microtile];
        bool goes_on = false;
#pragma GCC unroll 2
        for (size_t pixel = 0; pixel < microtile_pixels; pixel += lanes) {
            const Medium medium = atmosphere.apply(media.load(column, pixel), ray_length_at(rays, microtile, pixel));
            goes_on |= has_surfaces ? blend_medium<true>(job, medium, microtile, pixel, rays)
                                    : blend_medium<false>(job, medium, microtile, pixel, rays);
        }
        ended |= static_cast<uint32_t>(!goes_on) << column;
    }
    rays.active[row] &= ~ended;
}

void integrate_slice_simd(const SliceJob& job, TileRays& rays) {
    const bool meets_solids = job.gbuffer != nullptr && job.slice.front > job.gbuffer->nearest_solid;
    for (int row = 0; row < microtile_rows; ++row) {
        for (uint32_t bits = meets_solids ? rays.active[row] : 0; bits != 0; bits &= bits - 1) {
            const int column = std::countr_zero(bits);
            if (job.slice.front >= rays.furthest_solid[row * microtile_columns + column])
                rays.active[row] &= ~(1U << column);
        }
        uint32_t wanted = 0;
        for (const std::unique_ptr<VolumeWindow>& window : job.windows) {
            for (const SliceImage& image : window->images)
                wanted |= image.occupied.smoke[row] | image.occupied.fire[row];
        }
        wanted &= rays.active[row];
        if (wanted == 0) continue;
        MediumRow media;
        for (uint32_t bits = wanted; bits != 0; bits &= bits - 1) {
#pragma GCC unroll 2
            for (size_t pixel = 0; pixel < microtile_pixels; pixel += lanes)
                media.store(std::countr_zero(bits), pixel, {broadcast(0), broadcast3(glm::vec3(0))});
        }
        for (const std::unique_ptr<VolumeWindow>& window : job.windows)
            add_volume(job, *window, rays, row, wanted, media);
        blend_row(job, media, row, wanted, rays);
    }
}

void start_rays_simd(const View& view, glm::ivec2 origin, const GBufferTile* gbuffer, TileRays& rays) {
    const Floats tangent_per_pixel = broadcast(view.perspective ? static_cast<float>(1 / view.focal_length) : 0);
    rays.active = {};
    for (size_t microtile = 0; microtile < rays.furthest_solid.size(); ++microtile) {
        const glm::ivec2 place(microtile % microtile_columns, microtile / microtile_columns);
        const glm::ivec2 corner = origin + place * microtile_size;
        if (corner.x < view.size.width && corner.y < view.size.height) rays.active[place.y] |= 1U << place.x;
        Floats nearest = broadcast(std::numeric_limits<float>::max());
        Floats furthest = broadcast(0);
        for (size_t pixel = 0; pixel < microtile_pixels; pixel += lanes) {
            const Ints index = iota(static_cast<int32_t>(pixel));
            const auto tangent = [&](Ints within, int start, int extent) HWY_ATTR {
                return (hn::ConvertTo(float_tag, within) + broadcast(static_cast<float>(start + 0.5 * (1 - extent)))) *
                       tangent_per_pixel;
            };
            const Floats x = tangent(index & broadcast_int(3), corner.x, view.size.width);
            const Floats y = tangent(hn::ShiftRight<2>(index), corner.y, view.size.height);
            float* color = &rays.color.values[microtile * ColorTile::microtile_floats + pixel];
            for (size_t channel = 0; channel < 4; ++channel)
                hn::Store(broadcast(channel == 3 ? 1 : 0), float_tag, color + channel * microtile_pixels);
            float* path = &rays.paths.values[microtile * rays.paths.microtile_floats + pixel];
            hn::Store(broadcast(1), float_tag, path);
            hn::Store(hn::Sqrt(x * x + y * y + broadcast(1)), float_tag, path + microtile_pixels);
            if (gbuffer == nullptr) continue;
            const float* depths = gbuffer->depths.microtile(microtile) + pixel;
            nearest = hn::Min(nearest,
                              hn::Min(hn::Load(float_tag, depths), hn::Load(float_tag, depths + 3 * microtile_pixels)));
            furthest = hn::Max(furthest, hn::Load(float_tag, depths + microtile_pixels));
        }
        rays.nearest_surface[microtile] = hn::GetLane(hn::MinOfLanes(float_tag, nearest));
        rays.furthest_solid[microtile] = hn::GetLane(hn::MaxOfLanes(float_tag, furthest));
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(integrate_slice_simd);
HWY_EXPORT(start_rays_simd);

void VolumeWindow::begin(const ViewVolume& volume, const View& view, size_t tile, glm::ivec2 origin) {
    sampler.begin_tile(volume, view, origin);
    for (SliceImage& image : images) image.occupied = {};
    slices = volume.tile_slices[tile];
    candidates.assign(slices.end - slices.begin, {});
    for (const uint32_t index : volume.tile_footprints[tile]) {
        const BrickFootprint& footprint = volume.footprints[index];
        const PixelBox& box = footprint.pixels;
        const glm::ivec2 first = glm::max(glm::ivec2(box.left, box.top) - origin, 0) / microtile_size;
        const glm::ivec2 last =
            (glm::min(glm::ivec2(box.right, box.bottom) - origin, {tile_width, tile_height}) - 1) / microtile_size;
        MicrotileMask covered{};
        for (int row = first.y; row <= last.y; ++row) covered[row] = (2U << last.x) - (1U << first.x);
        for (int slice = footprint.slices.begin; slice < footprint.slices.end; ++slice) {
            LayerMasks& masks = candidates[slice - slices.begin];
            MicrotileMask& mask = footprint.is_fire ? masks.fire : masks.smoke;
            for (int row = 0; row < microtile_rows; ++row) mask[row] |= covered[row];
        }
    }
}

void VolumeWindow::sample(int index, const Slice& slice, const MicrotileMask& active) {
    SliceImage& image = images[index % 3];
    image.occupied = {};
    if (!slices.contains(index)) return;
    LayerMasks wanted = candidates[index - slices.begin];
    uint32_t any = 0;
    for (int row = 0; row < microtile_rows; ++row)
        any |= (wanted.smoke[row] &= active[row]) | (wanted.fire[row] &= active[row]);
    if (any != 0) sampler.sample(slice, wanted, image);
}

void TileMarcher::begin(const VolumeFrame& frame, size_t tile, const GBufferTile* gbuffer) {
    frame_ = &frame;
    gbuffer_ = gbuffer;
    const View& view = frame.constants().view;
    const auto origin =
        glm::ivec2(tile % frame.tile_columns(), tile / frame.tile_columns()) * glm::ivec2(tile_width, tile_height);
    window_count_ = 0;
    for (const ViewVolume& volume : frame.volumes()) {
        if (volume.tile_slices[tile].empty()) continue;
        if (window_count_ == windows_.size()) windows_.push_back(std::make_unique<VolumeWindow>());
        windows_[window_count_++]->begin(volume, view, tile, origin);
    }
    HWY_DYNAMIC_DISPATCH(start_rays_simd)(view, origin, gbuffer, rays_);
    slices_ = frame.slices_of_tile(tile);
    next_ = slices_.begin;
    front_ = frame.slices()[next_].front;
    saved_slice_ = {front_, 0};
    sample(next_);
}

void TileMarcher::sample(int slice) {
    for (size_t index = 0; index < window_count_; ++index)
        windows_[index]->sample(slice, frame_->slices()[slice], rays_.active);
}

void TileMarcher::integrate_next() {
    sample(next_ + 1);
    const Slice& slice = frame_->slices()[next_];
    const SliceJob job{
        {windows_.data(), window_count_}, next_++, slice, frame_->fade(slice), frame_->constants(), gbuffer_};
    if (job.fade > 0) HWY_DYNAMIC_DISPATCH(integrate_slice_simd)(job, rays_);
}

VolumeCover TileMarcher::cover_at(float depth) {
    while (!is_done() && frame_->slices()[next_].front < depth) {
        if (const Slice& slice = frame_->slices()[next_]; depth < slice.back()) {
            before_ = rays_.color;
            saved_slice_ = slice;
        }
        integrate_next();
    }
    if (saved_slice_.thickness == 0 || depth >= saved_slice_.back()) return {&rays_.color, &rays_.color, 0};
    return {&before_, &rays_.color, (depth - saved_slice_.front) / saved_slice_.thickness};
}

std::vector<EdgePixel> TileMarcher::find_edges() const {
    std::vector<EdgePixel> edges;
    const float back = frame_->slices()[next_].back();
    for (size_t microtile = 0; microtile < rays_.nearest_surface.size(); ++microtile) {
        for (size_t pixel = 0; rays_.nearest_surface[microtile] < back && pixel < microtile_pixels; ++pixel) {
            const float whole = rays_.color.microtile(microtile)[3 * microtile_pixels + pixel];
            const float nearer_only = whole - rays_.paths.microtile(microtile)[pixel];
            if (nearer_only <= min_edge_share) continue;
            edges.push_back(
                {static_cast<uint8_t>(microtile % microtile_columns * microtile_size + pixel % microtile_size),
                 static_cast<uint8_t>(microtile / microtile_columns * microtile_size + pixel / microtile_size),
                 nearer_only / whole});
        }
    }
    return edges;
}

const ColorTile& TileMarcher::finish() {
    while (!is_done()) integrate_next();
    return rays_.color;
}

}  // namespace plume
#endif
