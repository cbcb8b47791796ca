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

constexpr size_t microtile_vectors = microtile_pixels / lanes;

/// A uniform layer of gas: its optical depth, and that times the radiance it would have if it were opaque.
struct Medium {
    Floats depth;
    Floats3 source;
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
    bool is_empty = true;

    template <size_t channels>
    HWY_INLINE Neighbours(const std::array<const SliceImage*, 3>& images, TilePlanes<channels> SliceImage::*planes,
                          MicrotileMask SliceImage::*mask, int row, int column) {
        alignas(64) static constexpr std::array<float, channels * microtile_pixels> zeros{};
        for (size_t index = 0; index < 3; ++index) {
            const bool is_set = ((images[index]->*mask)[row] >> column & 1) != 0;
            values[index] =
                is_set ? (images[index]->*planes).microtile(row * microtile_columns + column) : zeros.data();
            is_empty = is_empty && !is_set;
        }
    }

    HWY_INLINE Profile profile(size_t channel, size_t pixel) const {
        const size_t offset = channel * microtile_pixels + pixel;
        const Floats middle = hn::Load(float_tag, values[1] + offset);
        return {(hn::Load(float_tag, values[0] + offset) + middle) * broadcast(0.5F), middle,
                (hn::Load(float_tag, values[2] + offset) + middle) * broadcast(0.5F)};
    }
};

/// Adds a slice's smoke. In thick smoke the front counts for more than the back, which the second term of the Magnus
/// expansion accounts for.
HWY_INLINE void add_smoke(const Neighbours& smoke, size_t pixel, Floats ray_length, Medium& medium) {
    const Profile depth = smoke.profile(0, pixel);
    const Floats mean_depth = depth.mean() * ray_length;
    const Floats skew = ray_length / hn::Max(mean_depth * broadcast(3), broadcast(12));
    const Floats front_weight = (broadcast(1.F / 3) + skew * depth.back) * ray_length;
    const Floats back_weight = (broadcast(1.F / 3) - skew * depth.front) * ray_length;
    const Floats3 weights{front_weight, ray_length * broadcast(1.F / 3), back_weight};
    const auto source = [&](size_t channel)
                            HWY_ATTR { return hn::Max(smoke.profile(channel, pixel).at(weights), broadcast(0)); };
    medium = {medium.depth + mean_depth, medium.source + Floats3{source(1), source(2), source(3)}};
}

/// How many substeps a microtile's fire needs, or 0 if it neither glows nor absorbs.
HWY_INLINE int count_substeps(const Neighbours& fire, const VolumeMaterial& material) {
    Floats most = broadcast(0);
    for (size_t pixel = 0; pixel < microtile_pixels; pixel += lanes) {
        const Profile temperature = fire.profile(0, pixel);
        const Profile flame = fire.profile(1, pixel);
        const Floats for_glow = temperature.half_slope() * broadcast(2 / substep_kelvin) + broadcast(1);
        const Floats for_sheet =
            hn::IfThenElseZero(flame.lowest() < broadcast(material.sheet_width),
                               flame.half_slope() * broadcast(2 / (substep_sheet_fraction * material.sheet_width)));
        most = hn::Max(most, hn::IfThenElseZero(temperature.highest() > broadcast(min_glow_temperature), for_glow));
        most = hn::Max(most, hn::IfThenElseZero(flame.highest() > broadcast(0), for_sheet + broadcast(1)));
    }
    return static_cast<int>(hn::GetLane(hn::MaxOfLanes(float_tag, hn::Min(most, broadcast(max_substeps)))));
}

/// Adds a slice's flame sheet and glow. They are mapped from the interpolated channels in each substep, so they can be
/// thinner than a slice.
HWY_INLINE void add_fire(const Neighbours& smoke, const Neighbours& fire, const VolumeMaterial& material, int substeps,
                         float thickness, size_t pixel, Floats ray_length, Medium& medium) {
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
        light = light + glow_radiance(material, temperature.at(basis)) * weight;
        opacity = opacity + weight;
        sheet_sum = sheet_sum + sheet;
    }
    const Floats depth_sum = smoke_depth.mean() * ray_length + sheet_sum;
    medium = {medium.depth + sheet_sum, medium.source + light * (depth_sum / (opacity + broadcast(1e-30F)))};
}

HWY_INLINE void apply_fade_and_haze(const SliceJob& job, Floats ray_length, Medium& medium) {
    if (job.fade < 1) medium = {medium.depth * broadcast(job.fade), medium.source * broadcast(job.fade)};
    const ViewConstants& constants = job.constants;
    if (constants.haze_distance == infinity) return;
    const double depth = std::max(job.slice.middle() - constants.view.camera_depth, 0.0);
    const Floats haze =
        exp(hn::Max(ray_length * broadcast(static_cast<float>(-depth / constants.haze_distance)), broadcast(-20)));
    medium.source = medium.source * haze + broadcast3(constants.haze_color * constants.exposure_scale) *
                                               (medium.depth * (broadcast(1) - haze));
}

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
    const Floats remaining = transmittance - transmittance * weight * medium.depth;
    Mask goes_on = remaining > broadcast(min_ray_transmittance);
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
        weight = mix(weight_of(far_part), weight_of(near_part), near_coverage);
        visible = mix(hn::Floor(far_part), hn::Floor(near_part), near_coverage);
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

/// Returns whether any ray of the microtile goes on.
HWY_INLINE bool integrate_microtile(const SliceJob& job, int row, int column, TileRays& rays) {
    const size_t microtile = row * microtile_columns + column;
    const auto ray_length = [&](size_t vector) HWY_ATTR {
        return hn::Load(float_tag, rays.paths.microtile(microtile) + microtile_pixels + vector * lanes);
    };
    Medium media[microtile_vectors];
    for (Medium& medium : media) medium = {broadcast(0), {broadcast(0), broadcast(0), broadcast(0)}};
    const size_t first_image = (job.index + 2) % 3;
    for (const std::unique_ptr<VolumeWindow>& window : job.windows) {
        const std::array<const SliceImage*, 3> images{&window->images[first_image],
                                                      &window->images[(first_image + 1) % 3],
                                                      &window->images[(first_image + 2) % 3]};
        const Neighbours smoke(images, &SliceImage::smoke, &SliceImage::has_smoke, row, column);
        const Neighbours fire(images, &SliceImage::fire, &SliceImage::has_fire, row, column);
        const VolumeMaterial& material = window->sampler.volume->material;
        const int substeps = fire.is_empty ? 0 : count_substeps(fire, material);
        for (size_t vector = 0; vector < microtile_vectors; ++vector) {
            if (!smoke.is_empty) add_smoke(smoke, vector * lanes, ray_length(vector), media[vector]);
            if (substeps == 0) continue;
            add_fire(smoke, fire, material, substeps, job.slice.thickness, vector * lanes, ray_length(vector),
                     media[vector]);
        }
    }
    const bool has_surfaces = job.slice.back() > rays.nearest_surface[microtile];
    bool goes_on = false;
    for (size_t vector = 0; vector < microtile_vectors; ++vector) {
        apply_fade_and_haze(job, ray_length(vector), media[vector]);
        goes_on |= has_surfaces ? blend_medium<true>(job, media[vector], microtile, vector * lanes, rays)
                                : blend_medium<false>(job, media[vector], microtile, vector * lanes, rays);
    }
    return goes_on;
}

void integrate_slice_simd(const SliceJob& job, TileRays& rays) {
    const bool meets_solids = job.gbuffer != nullptr && job.slice.front > job.gbuffer->nearest_solid;
    for (int row = 0; row < microtile_rows; ++row) {
        for (int column = 0; meets_solids && column < microtile_columns; ++column) {
            if (job.slice.front >= rays.furthest_solid[row * microtile_columns + column])
                rays.active[row] &= ~(1U << column);
        }
        uint32_t occupied = 0;
        for (const std::unique_ptr<VolumeWindow>& window : job.windows) {
            for (const SliceImage& image : window->images) occupied |= image.has_smoke[row] | image.has_fire[row];
        }
        for (uint32_t bits = occupied & rays.active[row]; bits != 0; bits &= bits - 1) {
            const int column = std::countr_zero(bits);
            if (!integrate_microtile(job, row, column, rays)) rays.active[row] &= ~(1U << column);
        }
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
            const Ints index = hn::Iota(int_tag, static_cast<int32_t>(pixel));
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
        VolumeWindow& window = *windows_[window_count_++];
        window.sampler.begin_tile(volume, view, origin);
        window.slices = volume.tile_slices[tile];
        for (SliceImage& image : window.images) image.has_smoke = image.has_fire = {};
    }
    HWY_DYNAMIC_DISPATCH(start_rays_simd)(view, origin, gbuffer, rays_);
    slices_ = frame.slices_of_tile(tile);
    next_ = slices_.begin;
    front_ = frame.slices()[next_].front;
    saved_slice_ = {front_, 0};
    sample(next_);
}

void TileMarcher::sample(int slice) {
    for (size_t index = 0; index < window_count_; ++index) {
        VolumeWindow& window = *windows_[index];
        SliceImage& image = window.images[slice % 3];
        image.has_smoke = image.has_fire = {};
        if (window.slices.contains(slice)) window.sampler.sample(frame_->slices()[slice], rays_.active, image);
    }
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

const ColorTile& TileMarcher::finish() {
    while (!is_done()) integrate_next();
    return rays_.color;
}

}  // namespace plume
#endif
