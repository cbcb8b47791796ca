#include "render/cpu/cpu_meshes.h"

#include "core/parallel.h"
#include "raster/mesh/mesh_samples.h"
#include "raster/mesh/mesh_shadow.h"

#define HWY_TARGET_INCLUDE "render/cpu/cpu_meshes.cpp"
#include "render/cpu/uniforms-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE::glsl {

/// The two lookups are those of shaders/mesh_shadow.glsl.
struct alignas(64) MeshShader {
    const MeshShadowFit* fit;  ///< Null if they cast no shadow.
    const float* nearness;
    const ShadowMap* props;

    HWY_INLINE static Float along(const glm::vec3& axis, vec3 offset) {
        return dot(vec3(axis.x, axis.y, axis.z), offset);
    }
    HWY_INLINE static vec3 from(const glm::vec3& origin, vec3 position) {
        return position - vec3(origin.x, origin.y, origin.z);
    }
    /// 0 outside of the map.
    HWY_INLINE static Ints index_at(vec2 at, Bool is_inside, size_t stride) {
        return Int(choose(is_inside, at.y, 0)).lanes * broadcast_int(static_cast<int>(stride)) +
               Int(choose(is_inside, at.x, 0)).lanes;
    }

    HWY_INLINE Float mesh_shadow_visibility(vec3 position) const {
        if (fit == nullptr) return 1;
        const Size size = fit->light.size;
        const glm::mat3 rows = glm::transpose(fit->to_map);
        const vec3 offset = from(fit->origin, position);
        const vec2 at(along(rows[0], offset), along(rows[1], offset));
        const Bool is_inside = at.x >= 0 && at.y >= 0 && at.x < size.width - 1 && at.y < size.height - 1;
        if (!any_lane(is_inside)) return 1;

        const size_t stride = MeshRasterizer::stride_of(size);
        const Ints index = index_at(at, is_inside, stride);
        const Float own = along(rows[2], offset);
        const auto lit = [&](size_t tap) HWY_ATTR { return choose(gather(nearness + tap, index) <= own, 1, 0); };
        const Float filtered =
            mix(mix(lit(0), lit(1), fract(at.x)), mix(lit(stride), lit(stride + 1), fract(at.x)), fract(at.y));
        return choose(is_inside, filtered, 1);
    }

    HWY_INLINE Float prop_shadow_visibility(vec3 position) const {
        if (props->coverage.empty()) return 1;
        constexpr int side = ShadowMap::resolution;
        const vec3 offset = from(props->center, position);
        const vec2 at = vec2(along(props->u_axis, offset), along(props->v_axis, offset)) + 0.5 * (side + 1);
        const Bool is_inside = at.x >= 0 && at.y >= 0 && at.x < side && at.y < side;
        const Ints index = index_at(at, is_inside, side);
        const Float behind = (gather(props->height.data(), index) - along(props->to_light, offset)) / props->blur_reach;
        return choose(is_inside, 1 - gather(props->coverage.data(), index) * clamp(behind - 0.5, 0, 1), 1);
    }

#include "shaders/mesh.inc"
};

/// A row's `MeshSums`, with an item for each pixel.
struct MeshRowSums {
    explicit MeshRowSums(size_t width) : depths(width + lanes) { colors.fill(depths); }

    std::vector<glm::vec4> depths;
    std::array<std::vector<glm::vec4>, 4> colors;  ///< Static light, sunlight, albedo and normal.
};

HWY_INLINE void shade_mesh_points(const MeshShader& shader, const MeshSampler::Points& points, MeshRowSums& sums) {
    for (std::vector<glm::vec4>& row : sums.colors) std::ranges::fill(row, glm::vec4(0));
    for (size_t first = 0; first < points.count; first += lanes) {
        const auto load = [first](const std::vector<glm::vec4>& items)
                              HWY_ATTR { return to_vec4(load_pixels(&items[first])); };
        const vec4 position = load(points.positions_and_thinness);
        const vec4 normal = load(points.normals_and_weights);
        const vec4 albedo = load(points.albedos_and_gloss);
        const vec4 emission = load(points.emissions_and_metal);
        const MeshShader::MeshSample shaded =
            shader.shade_mesh({position.swizzle<0, 1, 2>(), normal.swizzle<0, 1, 2>(), albedo.swizzle<0, 1, 2>(),
                               emission.swizzle<0, 1, 2>(), albedo.w, emission.w, position.w},
                              load(points.panes));

        const vec3 colors[]{shaded.static_light, shaded.sun_light, shaded.albedo, normal.swizzle<0, 1, 2>()};
        for (size_t channel = 0; channel < sums.colors.size(); ++channel) {
            glm::vec4 weighted[lanes];
            store_pixels(to_channels(vec4(colors[channel] * normal.w, 0)), weighted);
            for (size_t lane = 0; lane < std::min(lanes, points.count - first); ++lane)
                sums.colors[channel][points.columns[first + lane]] += weighted[lane];
        }
    }
}

HWY_INLINE void merge_mesh_row(const MeshShader& shader, const MeshRowSums& sums, int width, int y,
                               CpuGBuffer& gbuffer) {
    for (int x = 0; x < width; x += lanes) {
        const size_t index = static_cast<size_t>(y) * width + x;
        const auto load = [&](const auto& layer) HWY_ATTR { return to_vec4(load_pixels(&layer[index], width - x)); };
        const auto store = [&](const vec4& value, auto& layer)
                               HWY_ATTR { store_pixels(to_channels(value), &layer[index], width - x); };
        const auto sum = [&](size_t channel)
                             HWY_ATTR { return to_vec4(load_pixels(&sums.colors[channel][x])).swizzle<0, 1, 2>(); };

        vec4 static_light = load(gbuffer.static_light);
        vec4 sun_light = load(gbuffer.sun_light);
        vec3 albedo = load(gbuffer.albedo).swizzle<0, 1, 2>();
        vec3 normal = load(gbuffer.normal).swizzle<0, 1, 2>();
        vec3 depths = load(gbuffer.depths).swizzle<0, 1, 2>();
        const vec4 own = to_vec4(load_pixels(&sums.depths[x]));
        shader.merge_meshes(pixel_centers(x, y), {sum(0), sum(1), sum(2), sum(3), own.x, own.y, own.z, own.w},
                            static_light, sun_light, albedo, normal, depths);
        store(static_light, gbuffer.static_light);
        store(sun_light, gbuffer.sun_light);
        store(vec4(albedo, 0), gbuffer.albedo);
        store(vec4(normal, 0), gbuffer.normal);
        store(vec4(depths, 0), gbuffer.depths);
    }
}

void draw_mesh_bands(const WorldFrame& frame, const gl::Uniforms& uniforms, const MeshShadowFit* fit,
                     const float* nearness, const ShadowMap& props, CpuGBuffer& gbuffer) {
    MeshShader shader{.fit = fit, .nearness = nearness, .props = &props};
    set_uniforms(shader, uniforms);
    const Size size = frame.lighting.view.size;
    const MeshSampler sampler(frame.meshes, frame.lighting.view, gbuffer);
    parallel_for(sampler.band_count(), [&](size_t band) HWY_ATTR {
        static thread_local MeshSampler::Points points;
        MeshRowSums sums(size.width);
        const MeshRasterizer::Samples samples = sampler.draw_band(band);
        const int top = static_cast<int>(band) * MeshSampler::band_height;
        for (int y = top; y < std::min(top + MeshSampler::band_height, size.height); ++y) {
            sampler.sample_row(samples, y, points, sums.depths);
            shade_mesh_points(shader, points, sums);
            merge_mesh_row(shader, sums, size.width, y, gbuffer);
        }
    });
}

}  // namespace plume::HWY_NAMESPACE::glsl

namespace plume::HWY_NAMESPACE {
using glsl::draw_mesh_bands;
}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(draw_mesh_bands);

void CpuMeshes::draw(const WorldFrame& frame, const WorldScene& scene, CpuGBuffer& gbuffer) {
    if (frame.meshes.empty()) return;
    const std::optional<MeshShadowFit> fit = fit_mesh_shadow(frame.meshes, frame.lighting.view, sun_);
    if (fit) draw_mesh_shadow(frame.meshes, *fit, shadow_map_);
    prop_shadow_.update(frame.lighting.view, frame.time);

    const gl::Uniforms uniforms =
        scene.uniforms() + scene.features() + gl::Uniforms{{"mesh_shadow_texel_size", fit ? fit->texel_size() : 0.F}};
    HWY_DYNAMIC_DISPATCH(draw_mesh_bands)
    (frame, uniforms, fit ? &*fit : nullptr, shadow_map_.data(), prop_shadow_.map(), gbuffer);
}

}  // namespace plume
#endif
