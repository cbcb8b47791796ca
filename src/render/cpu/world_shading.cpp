#include "render/cpu/world_shading.h"

#include <bit>

#define HWY_TARGET_INCLUDE "render/cpu/world_shading.cpp"
#include "render/cpu/packed_gbuffer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE::glsl {

/// The sample that is nearest to the pixel's centre.
constexpr int central_sample = 4;
/// A row of a tile, with a pixel on either side.
constexpr size_t row_pixels = shading_tile_size.width + 2;
static_assert(row_pixels % max_lanes == 0);

/// One value for each pixel of a row, which may be loaded one pixel to the left or the right.
struct alignas(64) RowPlane {
    float values[row_pixels + 2 * max_lanes];

    HWY_INLINE Float at(ptrdiff_t pixel) const { return hn::LoadU(float_tag, values + max_lanes + pixel); }
    HWY_INLINE void set(size_t pixel, Float value) { hn::Store(value.lanes, float_tag, values + max_lanes + pixel); }
};

/// What the centres of a row's pixels see.
struct ScannedRow {
    RowPlane group, position[3], normal[3], visibility[3];
    SurfacePoint points[row_pixels / lanes];
    Mask has_two_triangles[row_pixels / lanes], is_edge[row_pixels / lanes];

    HWY_INLINE static vec3 load3(const RowPlane (&planes)[3], ptrdiff_t pixel) {
        return {planes[0].at(pixel), planes[1].at(pixel), planes[2].at(pixel)};
    }
    HWY_INLINE static void store3(RowPlane (&planes)[3], size_t pixel, const vec3& value) {
        planes[0].set(pixel, value.x);
        planes[1].set(pixel, value.y);
        planes[2].set(pixel, value.z);
    }
};

class TileShader {
public:
    TileShader(const WorldShaders& shaders, const VisibleTriangles& triangles, const VisibilityBlock& block, Rect tile,
               CpuGBuffer& gbuffer)
        : shaders_(shaders),
          triangles_(triangles),
          block_(block),
          tile_(tile),
          gbuffer_(gbuffer),
          covered_(block.solids.in_tile(tile)),
          layer_count_(block.layers_in(tile)) {
        if (!triangles.traced_ground()) return;
        const Rect area = tile.padded(2);
        int corners_on_ground = 0;
        for (const int y : {area.top, area.bottom}) {
            for (const int x : {area.left, area.right}) corners_on_ground += any_lane(looks_down(vec2(x, y))) ? 1 : 0;
        }
        has_horizon_ = corners_on_ground > 0 && corners_on_ground < 4;
        if (corners_on_ground > 0) background_ = VisibleTriangles::ground;
    }

    void shade() {
        if (layer_count_ == 0 && background_ == VisibleTriangles::nothing) return shade_sky();
        for (RowPlane& plane : brightness_) std::ranges::fill(plane.values, unknown);
        static thread_local const auto rows = std::make_unique<std::array<ScannedRow, 3>>();
        const auto row = [&](int y) -> ScannedRow& { return (*rows)[(y + 1) % 3]; };
        for (int y = tile_.top - 1; y <= tile_.bottom; ++y) {
            scan(y, row(y));
            if (y > tile_.top) shade_row(y - 1, row(y - 2), row(y - 1), row(y));
        }
        find_edges();
        for (const bool reuses_shadows : {false, true}) {
            const std::span<const glm::ivec2> pixels = reuses_shadows ? material_edges_ : edges_;
            for (size_t first = 0; first < pixels.size(); first += lanes)
                supersample(pixels.subspan(first, std::min(lanes, pixels.size() - first)), reuses_shadows);
        }
    }

private:
    /// Near the horizon, about how many pixels above it a position is.
    HWY_INLINE Float elevation(const vec2& position) const {
        const WorldShader& camera = shaders_.common();
        const vec2 offset = (position - camera.frame_center) * camera.perspective;
        return camera.right.y * offset.x + camera.down.y * offset.y + camera.forward.y * camera.focal_length;
    }
    HWY_INLINE Bool looks_down(const vec2& position) const { return elevation(position) < 0; }
    HWY_INLINE bool is_near_horizon(int x, int y) const {
        return has_horizon_ && any_lane(abs(elevation(pixel_centers(x, y))) < 1);
    }

    /// Where a ray that meets no triangle goes down to a traced ground.
    HWY_INLINE Uint with_ground(Uint ids, const vec2& center, int sample) const {
        const Bool misses = is_equal(ids, VisibleTriangles::nothing);
        return choose_uint(has_horizon_ ? misses && looks_down(sample_position(center, sample)) : misses, background_,
                           ids);
    }

    HWY_INLINE static vec2 sample_position(const vec2& center, int sample) {
        const glm::vec2 offset = world_sample_offset(sample) - 0.5F;
        return center + vec2(offset.x, offset.y);
    }

    HWY_INLINE bool has_ids(size_t layer, int x, int y) const {
        return layer < layer_count_ && covered_.overlaps({x, y, x + int{lanes}, y + 1});
    }

    HWY_INLINE Uint row_ids(size_t layer, int x, int y, int sample) const {
        const Uint ids = has_ids(layer, x, y) ? Uint(hn::LoadU(uint_tag, block_.ids(layer, x, y, sample)))
                                              : Uint(VisibleTriangles::nothing);
        return layer == 0 ? with_ground(ids, pixel_centers(x, y), sample) : ids;
    }

    /// Lanes past the block's side may hold the ids of an earlier frame.
    HWY_INLINE Uint ids_within(size_t layer, int x, int y, int sample) const {
        return hn::IfThenElseZero(hn::RebindMask(uint_tag, first_lanes(tile_.right + 1 - x)),
                                  row_ids(layer, x, y, sample).lanes);
    }

    HWY_INLINE Uint group_of(Uint ids) const {
        if (hn::AllTrue(uint_tag, ids.lanes < broadcast_uint(VisibleTriangles::ground + 1)))
            return ids;  // their own groups

        return hn::GatherIndex(uint_tag, triangles_.smoothing_groups(), hn::BitCast(int_tag, ids.lanes));
    }

    struct Coverage {
        Uint central_ids, group;
        Bool has_two_triangles, has_two_groups;
    };

    /// Whether the samples of any pixel in a vector see different triangles.
    HWY_INLINE bool has_two_ids(size_t layer, int x, int y) const {
        if (!has_ids(layer, x, y)) return false;
        const Uints first = hn::LoadU(uint_tag, block_.ids(layer, x, y, 0));
        Uints differences = hn::Zero(uint_tag);
#pragma GCC unroll 7
        for (int sample = 1; sample < world_samples; ++sample)
            differences = differences | (first ^ hn::LoadU(uint_tag, block_.ids(layer, x, y, sample)));
        return any_lane(!is_equal(differences, 0));
    }

    HWY_INLINE Coverage coverage_of(size_t layer, int x, int y) const {
        Coverage coverage{ids_within(layer, x, y, central_sample), {}, false, false};
        coverage.group = group_of(coverage.central_ids);
        if (!has_two_ids(layer, x, y) && !is_near_horizon(x, y)) return coverage;
#pragma GCC unroll 8
        for (int sample = 0; sample < world_samples; ++sample) {
            const Uint ids = ids_within(layer, x, y, sample);
            const Bool differs = !is_equal(ids, coverage.central_ids);
            if (!any_lane(differs)) continue;
            coverage.has_two_triangles = coverage.has_two_triangles || differs;
            coverage.has_two_groups = coverage.has_two_groups || !is_equal(group_of(ids), coverage.group);
        }
        return coverage;
    }

    HWY_NOINLINE void scan(int y, ScannedRow& row) const {
        for (int index = 0; index < tile_.width() + 2; index += lanes) {
            const int x = tile_.left - 1 + index;
            if (has_ids(0, x, y + 1)) {
                for (int sample = 0; sample < world_samples; ++sample)
                    __builtin_prefetch(block_.ids(0, x, y + 1, sample));
            }
            const Coverage coverage = coverage_of(0, x, y);
            const Bool is_hit = !is_equal(coverage.central_ids, VisibleTriangles::nothing);
            row.group.set(index, hn::BitCast(float_tag, coverage.group.lanes));
            row.has_two_triangles[index / lanes] = coverage.has_two_triangles.lanes;
            row.is_edge[index / lanes] = coverage.has_two_groups.lanes;
            if (!any_lane(is_hit)) continue;

            SurfacePoint& point = row.points[index / lanes];
            shaders_.interpolate(coverage.central_ids, pixel_centers(x, y), corners_, point);
            // Any 3 × 3 pixels then have every sample.
            const LightVisibility light =
                shaders_.light_visibility(point.surface, (x + 3 * y + world_samples) % world_samples, true);
            row.store3(row.position, index, point.surface.position);
            row.store3(row.normal, index, point.surface.normal);
            row.store3(row.visibility, index, {light.sun, light.sky, light.fire});
        }
    }

    /// The sum of the light that the 3 × 3 pixels on the same surface see, and in w how many samples that is.
    HWY_INLINE static vec4 filter_visibility(const std::array<const ScannedRow*, 3>& rows, int index, Bool is_wanted) {
        const ScannedRow& own = *rows[1];
        const auto group_at = [&](int tap) HWY_ATTR {
            return hn::BitCast(uint_tag, rows[tap / 3]->group.at(index + tap % 3 - 1).lanes);
        };
        Uints other_than_ground = hn::Zero(uint_tag);
#pragma GCC unroll 9
        for (int tap = 0; tap < 9; ++tap)
            other_than_ground = other_than_ground | (group_at(tap) ^ broadcast_uint(VisibleTriangles::ground));
        const bool is_flat = !any_lane(is_wanted && !is_equal(other_than_ground, 0));
        const vec3 position = own.load3(own.position, index);
        const vec3 normal = own.load3(own.normal, index);
        vec4 sum(0);
#pragma GCC unroll 9
        for (int tap = 0; tap < 9; ++tap) {
            const ScannedRow& row = *rows[tap / 3];
            const int other = index + tap % 3 - 1;
            Bool is_alike = true;
            if (!is_flat && tap != 4) {
                const vec3 step = row.load3(row.position, other) - position;
                const Float rise = dot(step, normal);
                is_alike = is_equal(group_at(tap), group_at(4)) && rise * rise <= 0.25 * dot(step, step) &&
                           dot(row.load3(row.normal, other), normal) > 0.85;
            }
            const double weight = tap == 0 || tap == 8 ? 0.5 : 1;  // those two have the same sample
            sum += choose(is_alike, vec4(row.load3(row.visibility, other), 1) * weight, 0);
        }
        return sum;
    }

    HWY_INLINE static SolidSums one_solid(const Shaded& shaded, Bool is_hit, Float depth, Float depth_spread) {
        return {shaded.static_light,
                shaded.sun_light,
                shaded.albedo,
                shaded.normal,
                shaded.transparency,
                choose(is_hit, 1, 0),
                choose(is_hit, depth, 0),
                choose(is_hit, min(sky_depth, depth - depth_spread), sky_depth),
                choose(is_hit, max(-sky_depth, depth + depth_spread), -sky_depth)};
    }

    HWY_INLINE static SolidSums sum_of(const SolidSums& a, const SolidSums& b) {
        return {
            a.static_light + b.static_light, a.sun_light + b.sun_light, a.albedo + b.albedo, a.normal + b.normal,
            a.transparency + b.transparency, a.count + b.count,         a.depth + b.depth,   min(a.nearest, b.nearest),
            max(a.furthest, b.furthest)};
    }

    HWY_INLINE void add_glass(GlassSums& sums, size_t layer, Uint ids, const vec2& position) const {
        const Bool is_hit = !is_equal(ids, VisibleTriangles::nothing);
        if (!any_lane(is_hit)) return;
        SurfacePoint point;
        shaders_.interpolate(ids, position, corners_, point);
        const vec4 glass = shaders_.shade_glass(point.surface);
        sums.all_layers += choose(is_hit, vec4(glass.swizzle<0, 1, 2>(), -log(1 - glass.w)), 0);
        if (layer > 1) return;
        sums.front_layer += choose(is_hit, glass, 0);
        sums.nearest = choose(is_hit, min(sums.nearest, point.depth), sums.nearest);
    }

    /// The lanes from `first` to before `end`.
    HWY_INLINE void store(const WorldShader::GBufferPixel& pixels, int x, int y, int first, int end) const {
        const bool has_glass = !gbuffer_.glass.empty();
        if (end - first == lanes) return store_gbuffer(pixels, has_glass, gbuffer_, index_of(x, y));
        PackedPixels(pixels, has_glass).copy(first, end - first, gbuffer_, index_of(x + first, y));
    }

    /// For a tile that sees nothing else.
    HWY_NOINLINE void shade_sky() const {
        for (int y = tile_.top; y < tile_.bottom; ++y) {
            for (int x = tile_.left; x < tile_.right; x += lanes) {
                prefetch_gbuffer(index_of(x, y));
                store(shaders_.resolve_sky(pixel_centers(x, y)), x, y, 0, std::min<int>(lanes, tile_.right - x));
            }
        }
    }

    /// Shades each pixel once, and marks those for which that is not enough.
    HWY_NOINLINE void shade_row(int y, const ScannedRow& above, const ScannedRow& row, const ScannedRow& below) {
        constexpr double min_light_samples = 4.5;
        for (int index = 0; index <= tile_.width(); index += lanes) {
            const int x = tile_.left - 1 + index;
            const int first = index == 0 ? 1 : 0;
            const int end = std::min<int>(lanes, tile_.right - x);
            is_edge_[y - tile_.top][index / lanes] = Bool(false).lanes;
            if (first >= end) continue;
            prefetch_gbuffer(index_of(x + first, y));
            const Bool is_in_tile = hn::AndNot(first_lanes(first), first_lanes(end));
            const Bool is_hit =
                is_in_tile && !is_equal(hn::BitCast(uint_tag, row.group.at(index).lanes), VisibleTriangles::nothing);
            Bool is_edge = row.is_edge[index / lanes];

            SolidSums solids;
            if (any_lane(is_hit)) {
                const SurfacePoint& point = row.points[index / lanes];
                const vec4 light = filter_visibility({&above, &row, &below}, index, is_hit);
                // As far as the samples lie from the centre.
                const vec2 slope = abs(point.depth_slope);
                const Float spread = 0.44 * max(slope.x, slope.y) + 0.15 * min(slope.x, slope.y);
                const Bool is_grazing = spread * shaders_.common().perspective > 0.1 * abs(point.depth);
                const Bool may_hide_itself = row.has_two_triangles[index / lanes] && light.w < world_samples;
                is_edge = is_edge || (is_hit && (is_grazing || may_hide_itself || light.w < min_light_samples));
                const vec3 mean = light.swizzle<0, 1, 2>() / light.w;
                ScannedRow::store3(visibility_[y - tile_.top], index, mean);
                solids = one_solid(shaders_.shade_opaque(point, {mean.x, mean.y, mean.z}, is_hit && !is_edge), is_hit,
                                   point.depth, spread);
            } else {
                solids = no_solids();
            }
            GlassSums panes = no_glass();
            for (size_t layer = 1; layer < layer_count_; ++layer) {
                const Coverage coverage = coverage_of(layer, x, y);
                is_edge = is_edge || coverage.has_two_groups;
                add_glass(panes, layer, coverage.central_ids, pixel_centers(x, y));
            }

            store(shaders_.resolve(pixel_centers(x, y), solids, panes, 1), x, y, first, end);
            const Float brightness = dot(solids.static_light, vec3(0.3, 0.5, 0.2));
            brightness_[y - tile_.top + 1].set(index, choose(is_hit && !is_edge, brightness, unknown));
            is_edge_[y - tile_.top][index / lanes] = (is_edge && is_in_tile).lanes;
        }
    }

    /// Adds the pixels in which the material itself changes abruptly, as at the rim of a patch of snow.
    void find_edges() {
        constexpr double min_contrast = 0.4;
        for (int row = 1; row <= tile_.height(); ++row) {
            for (int index = 0; index <= tile_.width(); index += lanes) {
                const Float own = brightness_[row].at(index);
                const auto is_abrupt = [&](Float before, Float after) HWY_ATTR {
                    return min(own, min(before, after)) >= 0 &&
                           abs(before + after - 2 * own) > min_contrast * max(own, max(before, after)) + 0.004;
                };
                const Bool has_contrast = is_abrupt(brightness_[row].at(index - 1), brightness_[row].at(index + 1)) ||
                                          is_abrupt(brightness_[row - 1].at(index), brightness_[row + 1].at(index));
                const Float sun = visibility_[row - 1][0].at(index);
                const Bool is_in_penumbra = sun > 0.01 && sun < 0.99;
                const auto add = [&](Bool where, std::vector<glm::ivec2>& pixels) HWY_ATTR {
                    for (uint32_t bits = mask_bits(where.lanes); bits != 0; bits &= bits - 1)
                        pixels.emplace_back(tile_.left - 1 + index + std::countr_zero(bits), tile_.top + row - 1);
                };
                add(Bool(is_edge_[row - 1][index / lanes]) || (has_contrast && is_in_penumbra), edges_);
                add(has_contrast && !is_in_penumbra, material_edges_);
            }
        }
    }

    HWY_INLINE LightVisibility filtered_visibility(std::span<const glm::ivec2> pixels) const {
        HWY_ALIGN float values[3][lanes] = {};
        for (size_t lane = 0; lane < pixels.size(); ++lane) {
            for (size_t light = 0; light < 3; ++light)
                values[light][lane] =
                    visibility_[pixels[lane].y - tile_.top][light].values[max_lanes + pixels[lane].x - tile_.left + 1];
        }
        return {hn::Load(float_tag, values[0]), hn::Load(float_tag, values[1]), hn::Load(float_tag, values[2])};
    }

    /// With `reuses_shadows`, for pixels in which only the material has an edge, all samples take the filtered shadows.
    HWY_NOINLINE void supersample(std::span<const glm::ivec2> pixels, bool reuses_shadows) const {
        HWY_ALIGN float xs[lanes], ys[lanes];
        HWY_ALIGN int32_t offsets[lanes];
        for (size_t lane = 0; lane < lanes; ++lane) {
            const glm::ivec2 pixel = pixels[std::min(lane, pixels.size() - 1)];
            xs[lane] = static_cast<float>(pixel.x) + 0.5F;
            ys[lane] = static_cast<float>(pixel.y) + 0.5F;
            offsets[lane] =
                layer_count_ > 0
                    ? static_cast<int32_t>(block_.ids(0, pixel.x, pixel.y, 0) - block_.ids(0, tile_.left, tile_.top, 0))
                    : 0;
        }
        const vec2 center(hn::Load(float_tag, xs), hn::Load(float_tag, ys));
        const auto ids_of = [&](size_t layer, int sample) HWY_ATTR -> Uint {
            if (layer >= layer_count_) return VisibleTriangles::nothing;
            return hn::GatherIndex(uint_tag, block_.ids(layer, tile_.left, tile_.top, sample),
                                   hn::Load(int_tag, offsets));
        };

        LightVisibility light = reuses_shadows ? filtered_visibility(pixels) : LightVisibility{};
        SolidSums solids = no_solids();
        GlassSums panes = no_glass();
        for (int sample = 0; sample < world_samples; ++sample) {
            const vec2 position = sample_position(center, sample);
            const Uint ids = with_ground(ids_of(0, sample), center, sample);
            if (const Bool is_hit = !is_equal(ids, VisibleTriangles::nothing); any_lane(is_hit)) {
                SurfacePoint point;
                shaders_.interpolate(ids, position, corners_, point);
                if (!reuses_shadows) light = shaders_.light_visibility(point.surface, sample, false);
                solids = sum_of(solids, one_solid(shaders_.shade_opaque(point, light, is_hit), is_hit, point.depth, 0));
            }
            for (size_t layer = 1; layer < layer_count_; ++layer)
                add_glass(panes, layer, ids_of(layer, sample), position);
        }
        const PackedPixels packed(shaders_.resolve(center, solids, panes, world_samples), !gbuffer_.glass.empty());
        for (size_t lane = 0; lane < pixels.size(); ++lane)
            packed.copy(lane, 1, gbuffer_, index_of(pixels[lane].x, pixels[lane].y));
    }

    /// A vector of pixels takes long enough to shade for their cache lines to arrive.
    HWY_INLINE void prefetch_gbuffer(size_t index) const {
        for (size_t pixel = index; pixel < index + lanes; pixel += 8) {
            __builtin_prefetch(gbuffer_.static_light.data() + pixel, 1);
            __builtin_prefetch(gbuffer_.sun_light.data() + pixel, 1);
            __builtin_prefetch(gbuffer_.depths.data() + pixel, 1);
        }
        __builtin_prefetch(gbuffer_.albedo.data() + index, 1);
        __builtin_prefetch(gbuffer_.normal.data() + index, 1);
    }

    size_t index_of(int x, int y) const {
        return static_cast<size_t>(y) * triangles_.view().size.width + x;
    }

    const WorldShaders& shaders_;
    const VisibleTriangles& triangles_;
    const VisibilityBlock& block_;
    Rect tile_;
    CpuGBuffer& gbuffer_;
    Rect covered_;        ///< Outside it, every id is `nothing`.
    size_t layer_count_;  ///< 0 if no triangle comes near.
    mutable Corners corners_{};
    bool has_horizon_ = false;
    uint32_t background_ = VisibleTriangles::nothing;  ///< What is behind the triangles, below any horizon.
    /// Of the pixels that are shaded once, with a row above and below. The others are `unknown`.
    static constexpr float unknown = -1;
    RowPlane brightness_[shading_tile_size.height + 2];
    Mask is_edge_[shading_tile_size.height][row_pixels / lanes];
    RowPlane visibility_[shading_tile_size.height][3];  ///< Filtered, for the pixels that see a solid.
    std::vector<glm::ivec2> edges_, material_edges_;
};

void shade_world_simd(const WorldScene& scene, const VisibleTriangles& triangles, VisibilityBuffer& visibility,
                      CpuGBuffer& gbuffer) {
    const WorldShaders shaders(scene, triangles);
    visibility.draw(triangles, scene.clearance(), [&](const VisibilityBlock& block, Rect tile) HWY_ATTR {
        TileShader(shaders, triangles, block, tile, gbuffer).shade();
    });
}

}  // namespace plume::HWY_NAMESPACE::glsl

namespace plume::HWY_NAMESPACE {
using glsl::shade_world_simd;
}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(shade_world_simd);

void shade_world(const WorldScene& scene, const VisibleTriangles& triangles, VisibilityBuffer& visibility,
                 CpuGBuffer& gbuffer) {
    HWY_DYNAMIC_DISPATCH(shade_world_simd)(scene, triangles, visibility, gbuffer);
}

}  // namespace plume
#endif
