#include "render/cpu/cpu_blur.h"

#include "core/parallel.h"
#include "raster/tile_composite.h"
#include "render/cpu/blur_kernels.h"
#include "render/cpu/prop_motion.h"

#define HWY_TARGET_INCLUDE "render/cpu/cpu_blur.cpp"
#include "render/cpu/uniforms-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE::glsl {

struct alignas(64) KernelShader {
#include "shaders/blur_kernel.inc"
};

/// `read` gives a plane's values, and an empty one stands for zeros.
template <class Read>
HWY_INLINE vec4 read_kernels(const BlurKernels& kernels, const Read& read) {
    const auto plane = [&](std::span<const float> values) HWY_ATTR __attribute__((always_inline)) {
        return values.empty() ? Float(0) : read(values.data());
    };
    return {plane(kernels.motion_x), plane(kernels.motion_y), read(kernels.depth.data()), plane(kernels.radius)};
}

HWY_INLINE vec4 load_kernels(const BlurKernels& kernels, size_t index) {
    return read_kernels(kernels,
                        [&](const float* values) HWY_ATTR { return Float(hn::LoadU(float_tag, values + index)); });
}

struct alignas(64) BlurShader {
    const BlurKernels* kernels;
    const HalfPixel* lit;

    HWY_INLINE Ints index_at(vec2 position) const {
        return clamped_index(Int(position.y), kernels->size.height) * broadcast_int(kernels->size.width) +
               clamped_index(Int(position.x), kernels->size.width);
    }
    /// Neighbouring pixels mostly move alike, and a load is many times faster than a gather.
    HWY_INLINE static bool is_consecutive(Ints index) {
        return hn::AllTrue(int_tag, index == iota(hn::GetLane(index)));
    }

    HWY_INLINE vec4 kernel_at(vec2 position) const {
        const Ints index = index_at(position);
        if (is_consecutive(index)) return load_kernels(*kernels, hn::GetLane(index));
        return read_kernels(
            *kernels, [&](const float* values) HWY_ATTR
            __attribute__((always_inline)) { return gather(values, index); });
    }

    HWY_INLINE void read_tap(vec2 position, Float& depth, vec4& radiance) const {
        const Ints index = index_at(position);
        if (is_consecutive(index)) {
            depth = hn::LoadU(float_tag, &kernels->depth[hn::GetLane(index)]);
            radiance = to_vec4(load_pixels(lit + hn::GetLane(index)));
        } else {
            depth = gather(kernels->depth.data(), index);
            radiance = gather(lit, index);
        }
    }

    /// A tighter bound than `widest.z` on the depths that a vector's taps can meet. It spares a sloping surface, such
    /// as the ground, the search for what is in front of it.
    HWY_INLINE Float nearest_in_reach(int x, int y, const vec4& widest) const {
        constexpr int max_pixels = 256;
        const auto pixels = [&](Float motion) HWY_ATTR {
            const Float reach = defocuses ? widest.w : 0.5 * abs(motion);
            // Taps start at pixel centres. The extra hundredth allows for rounding.
            return static_cast<int>(hn::GetLane(hn::MaxOfLanes(float_tag, reach.lanes)) + 0.51F);
        };
        const int across = pixels(widest.x), down = pixels(widest.y);
        const Rect area =
            Rect{x - across, y - down, x + int{lanes} + across, y + 1 + down}.intersection(Rect::of(kernels->size));
        if (area.width() * area.height() > max_pixels) return widest.z;
        Float nearest = sky_depth;
        for (size_t row = area.top; row < static_cast<size_t>(area.bottom); ++row) {
            for (int column = area.left; column < area.right; column += lanes)
                nearest = min(nearest, hn::LoadU(float_tag, &kernels->depth[row * kernels->size.width + column]));
        }
        return max(widest.z, hn::MinOfLanes(float_tag, nearest.lanes));
    }

#include "shaders/world_blur.inc"
};

void measure_props(const KernelShader& shader, std::span<const PropMotion> props, const CpuGBuffer& sharp,
                   BlurKernels& kernels) {
    for (size_t first = 0; first < props.size(); first += lanes) {
        const size_t count = std::min(lanes, props.size() - first);
        const auto index_of = [&](size_t lane) {
            return static_cast<size_t>(props[first + lane].pixel.y) * kernels.size.width + props[first + lane].pixel.x;
        };
        glm::vec4 own[lanes] = {}, spans[lanes] = {};
        for (size_t lane = 0; lane < count; ++lane) {
            own[lane] = {props[first + lane].motion, props[first + lane].depth, 0};
            spans[lane] = {sharp.depths[index_of(lane)].unpack(), 0};
        }
        const vec4 prop = to_vec4(load_pixels(own));
        const uint32_t is_seen =
            mask_bits(shader.is_nearest_surface(prop.z, to_vec4(load_pixels(spans)).swizzle<0, 1>()).lanes);
        store_pixels(to_channels(shader.blur_kernel(prop.swizzle<0, 1>(), prop.z)), own);
        for (size_t lane = 0; lane < count; ++lane) {
            if ((is_seen >> lane & 1) == 0) continue;
            kernels.motion_x[index_of(lane)] = own[lane].x;
            kernels.motion_y[index_of(lane)] = own[lane].y;
        }
    }
}

void measure_kernels(const WorldScene& scene, const BlurSpan& span, VisibilityBuffer& visibility,
                     const CpuGBuffer& sharp, BlurKernels& kernels) {
    const Size size = kernels.size;
    KernelShader shader{};
    set_uniforms(shader, span.uniforms());

    parallel_for(size.height, [&](size_t y) HWY_ATTR {
        for (int x = 0; x < size.width; x += lanes) {
            const size_t index = y * size.width + x;
            const Float depth = load_pixels(&sharp.depths[index], size.width - x).x;
            const vec4 kernel =
                shader.blur_kernel(shader.camera_motion(pixel_centers(x, static_cast<int>(y)), depth), depth);
            const auto store = [&](Float value, std::span<float> plane) HWY_ATTR {
                if (!plane.empty()) store_pixels(to_channels(vec4(value)), &plane[index], size.width - x);
            };
            store(kernel.x, kernels.motion_x);
            store(kernel.y, kernels.motion_y);
            store(kernel.z, kernels.depth);
            store(kernel.w, kernels.radius);
        }
    });
    if (!kernels.motion_x.empty())
        find_prop_motion(scene, span, visibility, [&](std::span<const PropMotion> props) HWY_ATTR {
            measure_props(shader, props, sharp, kernels);
        });
}

/// The longer motion, the lesser depth and the wider circle of confusion, as in shaders/blur_tiles.frag.
HWY_INLINE vec4 wider(const vec4& a, const vec4& b) {
    return {choose(b.x * b.x + b.y * b.y > a.x * a.x + a.y * a.y, b.swizzle<0, 1>(), a.swizzle<0, 1>()), min(a.z, b.z),
            max(a.w, b.w)};
}

HWY_INLINE glm::vec4 wider(const glm::vec4& a, const glm::vec4& b) {
    return {b.x * b.x + b.y * b.y > a.x * a.x + a.y * a.y ? glm::vec2(b) : glm::vec2(a), std::min(a.z, b.z),
            std::max(a.w, b.w)};
}

/// The widest kernel in each tile, by rows.
std::vector<glm::vec4> widest_in_tiles(const BlurKernels& kernels, int side) {
    const Size size = kernels.size;
    const Size tiles = size_in_tiles(size, side);
    std::vector<glm::vec4> widest(tiles.area(), {0, 0, sky_depth, 0});
    parallel_for(tiles.height, [&](size_t row) HWY_ATTR {
        std::vector<glm::vec4> columns(size.width + lanes);
        for (int x = 0; x < size.width; x += lanes) {
            vec4 column(0, 0, sky_depth, 0);
            for (size_t y = row * side; y < std::min<size_t>((row + 1) * side, size.height); ++y)
                column = wider(column, load_kernels(kernels, y * size.width + x));
            store_pixels(to_channels(column), &columns[x]);
        }
        for (int x = 0; x < size.width; ++x)
            widest[row * tiles.width + x / side] = wider(widest[row * tiles.width + x / side], columns[x]);
    });
    return widest;
}

/// For each column of pixels in a row of tiles, the widest kernel that may reach it.
std::vector<glm::vec4> widest_nearby(std::span<const glm::vec4> in_tiles, Size size, int side, int row) {
    const Size tiles = size_in_tiles(size, side);
    std::vector<glm::vec4> columns(static_cast<size_t>(tiles.width) * side + lanes);
    for (int column = 0; column < tiles.width; ++column) {
        const Rect near =
            Rect{column, row, column + 1, row + 1}.padded(blur_reach_in_tiles).intersection(Rect::of(tiles));
        glm::vec4 widest(0, 0, sky_depth, 0);
        for (int y = near.top; y < near.bottom; ++y) {
            for (int x = near.left; x < near.right; ++x) widest = wider(widest, in_tiles[y * tiles.width + x]);
        }
        std::fill_n(&columns[static_cast<size_t>(column) * side], side, widest);
    }
    return columns;
}

void filter_gbuffer(const BlurKernels& kernels, CpuGBuffer& gbuffer) {
    const Size size = kernels.size;
    const int side = blur_tile_side(size);
    const std::vector<glm::vec4> in_tiles = widest_in_tiles(kernels, side);
    ScratchArray<HalfPixel> blurred(gbuffer.static_light.size());
    for (const bool defocuses : {true, false}) {
        if ((defocuses ? kernels.radius : kernels.motion_x).empty()) continue;
        const BlurShader shader{.kernels = &kernels, .lit = gbuffer.static_light.data(), .defocuses = defocuses};
        parallel_for(size_in_tiles(size, side).height, [&](size_t row) HWY_ATTR {
            const std::vector<glm::vec4> widest = widest_nearby(in_tiles, size, side, static_cast<int>(row));
            parallel_for(std::min<size_t>(side, size.height - row * side), [&](size_t within) HWY_ATTR {
                const size_t y = row * side + within;
                for (int x = 0; x < size.width; x += lanes) {
                    const size_t index = y * size.width + x;
                    vec4 radiance = to_vec4(load_pixels(&gbuffer.static_light[index], size.width - x));
                    vec4 depths = to_vec4(load_pixels(&gbuffer.depths[index], size.width - x));
                    vec4 nearby = to_vec4(load_pixels(&widest[x]));
                    const vec4 own = load_kernels(kernels, index);
                    if (any_lane(nearby.z < own.z)) nearby.z = shader.nearest_in_reach(x, static_cast<int>(y), nearby);
                    shader.blur_pixel(pixel_centers(x, static_cast<int>(y)), own, nearby, radiance, depths);
                    store_pixels(to_channels(radiance), &blurred[index], size.width - x);
                    store_pixels(to_channels(depths), &gbuffer.depths[index], size.width - x);
                }
            });
        });
        std::swap(gbuffer.static_light, blurred);
    }
}

}  // namespace plume::HWY_NAMESPACE::glsl

namespace plume::HWY_NAMESPACE {
using glsl::filter_gbuffer;
using glsl::measure_kernels;
}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(measure_kernels);
HWY_EXPORT(filter_gbuffer);

void blur_world(const WorldScene& scene, const WorldFrame& frame, VisibilityBuffer& visibility, CpuGBuffer& gbuffer) {
    relight(gbuffer, frame.lighting);
    const View& view = frame.lighting.view;
    BlurKernels kernels(view.size, scene.has_motion_blur(frame), view.aperture > 0);
    HWY_DYNAMIC_DISPATCH(measure_kernels)(scene, BlurSpan::of_shutter(frame), visibility, gbuffer, kernels);
    HWY_DYNAMIC_DISPATCH(filter_gbuffer)(kernels, gbuffer);
}

ScratchArray<glm::vec4> world_motion_vectors(const WorldScene& scene, const BlurSpan& span,
                                             VisibilityBuffer& visibility, const CpuGBuffer& sharp) {
    BlurKernels kernels(span.view.size, true, false);
    HWY_DYNAMIC_DISPATCH(measure_kernels)(scene, span, visibility, sharp, kernels);
    return parallel_generate(span.view.size.area(), [&](size_t index) {
        return glm::vec4(kernels.motion_x[index], kernels.motion_y[index], 0, 0);
    });
}

}  // namespace plume
#endif
