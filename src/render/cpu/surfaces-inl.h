/// From the ids of a visibility buffer to shaded samples: what a GPU's interpolators and its choice of program do.

#include <map>

#include "raster/cpu_gbuffer.h"
#include "render/cpu/uniforms-inl.h"
#include "render/cpu/visible_triangles.h"
#include "render/shader_constants.h"

#if defined(PLUME_RENDER_CPU_SURFACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_RENDER_CPU_SURFACES_INL
#undef PLUME_RENDER_CPU_SURFACES_INL
#else
#define PLUME_RENDER_CPU_SURFACES_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE::glsl {

struct alignas(64) WorldShader {
#include "shaders/world.inc"
};

using Surface = WorldShader::Surface;
using LightVisibility = WorldShader::LightVisibility;
using Shaded = WorldShader::Shaded;
using SolidSums = WorldShader::SolidSums;
using GlassSums = WorldShader::GlassSums;

HWY_INLINE SolidSums no_solids() {
    return {vec3(0), vec3(0), vec3(0), vec3(0), vec2(0), 0, 0, sky_depth, -sky_depth};
}
HWY_INLINE GlassSums no_glass() {
    return {vec4(0), vec4(0), sky_depth};
}

/// A `Surface`, with what only the CPU needs to know of it.
struct SurfacePoint {
    Surface surface;
    Float depth;
    vec2 depth_slope;  ///< For each pixel across and down.
    Uint material;
};

struct Corner {
    vec3 position, normal, noise_coord;
    vec4 color;
};

/// The triangle of each lane.
struct Corners {
    Corner vertices[3];
    Float noise_scale;
    vec4 glow_mottle;
    Float receives_snow, material;
    Uint ids = VisibleTriangles::nothing;  ///< Of the triangles that it holds, which the next samples often see again.
};

/// Intersects the pixels' rays with their triangles, and interpolates the vertices there.
class SurfaceInterpolator {
public:
    /// `materials` has an index for each of the triangles' draws.
    SurfaceInterpolator(const VisibleTriangles& triangles, std::vector<uint32_t> materials)
        : triangles_(triangles), materials_(std::move(materials)), pixel_size_(1 / triangles.view().focal_length) {
        if (!triangles.traced_ground()) return;
        ground_ = {*triangles.corners_of(VisibleTriangles::ground)[0], material_of(VisibleTriangles::ground),
                   static_cast<float>(*triangles.traced_ground() - triangles.view().eye.y)};
        ground_.frequency = 1 / ground_.vertex.noise_coord.w;
    }

    /// The lanes whose id is `nothing` get values that mean nothing.
    HWY_NOINLINE void interpolate(const WorldShader& camera, const Uint& ids, const vec2& pixel, Corners& corners,
                                  SurfacePoint& point) const {
        const Ray ray(camera, pixel, pixel_size_);
        const Bool is_ground = is_equal(ids, VisibleTriangles::ground);
        const Bool is_mesh = !is_ground && !is_equal(ids, VisibleTriangles::nothing);
        if (!any_lane(is_mesh)) return hit_ground(camera, ray, point);
        hit_triangles(camera, choose_uint(is_mesh, ids, hn::MaxOfLanes(uint_tag, ids.lanes)), ray, corners, point);
        if (!any_lane(is_ground)) return;

        SurfacePoint ground;
        hit_ground(camera, ray, ground);
        auto* const values = reinterpret_cast<Float*>(&point);
        for (size_t index = 0; index < sizeof(SurfacePoint) / sizeof(Float); ++index)
            values[index] = choose(is_ground, reinterpret_cast<const Float*>(&ground)[index], values[index]);
    }

private:
    /// Relative to the eye. Its parameter is the view depth.
    struct Ray {
        Float pixel_size;
        vec3 origin, direction;

        HWY_INLINE Ray(const WorldShader& camera, const vec2& pixel, float size) : pixel_size(size) {
            const vec2 offset = (pixel - camera.frame_center) * pixel_size;
            const vec3 lateral = camera.right * offset.x + camera.down * offset.y;
            origin = lateral * (1 - camera.perspective);
            direction = camera.forward + lateral * camera.perspective;
        }
    };

    /// Sets the position and its derivatives from the depth. `tilt` is the plane's normal along the view's X and Y,
    /// over that along the ray.
    HWY_INLINE static void place(const WorldShader& camera, const Ray& ray, Float depth, vec2 tilt,
                                 SurfacePoint& point) {
        const Float footprint = mix(1, depth, camera.perspective) * ray.pixel_size;
        point.depth = depth;
        point.depth_slope = tilt * -footprint;
        point.surface.position = camera.eye + (ray.origin + ray.direction * depth);
        point.surface.position_dx = camera.right * footprint + ray.direction * point.depth_slope.x;
        point.surface.position_dy = camera.down * footprint + ray.direction * point.depth_slope.y;
    }

    HWY_INLINE void hit_ground(const WorldShader& camera, const Ray& ray, SurfacePoint& point) const {
        const Float secant = 1 / min(ray.direction.y, -1e-7);
        const Float depth = min((ground_.height_over_eye - ray.origin.y) * secant, 0.01 * sky_depth);
        place(camera, ray, depth, vec2(camera.right.y, camera.down.y) * secant, point);

        const WorldVertex& vertex = ground_.vertex;
        const auto all = [](const glm::vec4& value) HWY_ATTR { return vec4(value.x, value.y, value.z, value.w); };
        const float frequency = ground_.frequency;
        Surface& surface = point.surface;
        surface.position.y = vertex.position.y;
        surface.normal = {0, 1, 0};
        surface.noise_coord = {surface.position * frequency, vertex.noise_coord.w};
        surface.noise_dx = surface.position_dx * frequency;
        surface.noise_dy = surface.position_dy * frequency;
        surface.color_gloss = all(vertex.color_gloss);
        surface.glow_mottle = all(vertex.glow_mottle);
        surface.receives_snow = 1;
        point.material = ground_.material;
    }

    HWY_INLINE void hit_triangles(const WorldShader& camera, const Uint& ids, const Ray& ray, Corners& corners,
                                  SurfacePoint& point) const {
        fetch(ids, corners);
        const Corner& first = corners.vertices[0];
        const vec3 edge1 = corners.vertices[1].position - first.position;
        const vec3 edge2 = corners.vertices[2].position - first.position;
        const vec3 area = cross(edge1, edge2);
        const Float inverse_area = inversesqrt(dot(area, area) + 1e-36);
        const vec3 plane = area * inverse_area;
        const vec3 to_first = first.position - camera.eye;
        const Float cosine = dot(plane, ray.direction);
        const Float secant = 1 / Float(hn::CopySign(max(abs(cosine), 1e-7).lanes, cosine.lanes));

        // The ray may pass just beside a triangle that is seen edge-on, and meet its plane far away.
        const Float depth0 = dot(to_first, camera.forward);
        const Float depth1 = depth0 + dot(edge1, camera.forward);
        const Float depth2 = depth0 + dot(edge2, camera.forward);
        const Float depth = clamp(dot(plane, to_first - ray.origin) * secant, min(depth0, min(depth1, depth2)),
                                  max(depth0, max(depth1, depth2)));
        place(camera, ray, depth, vec2(dot(plane, camera.right), dot(plane, camera.down)) * secant, point);

        const vec3 dual1 = cross(edge2, plane) * inverse_area;
        const vec3 dual2 = cross(plane, edge1) * inverse_area;
        const auto barycentric = [&](const vec3& step) HWY_ATTR { return vec2(dot(step, dual1), dot(step, dual2)); };
        const auto change = [&](auto member, const vec2& weights) HWY_ATTR {
            return (corners.vertices[1].*member - first.*member) * weights.x +
                   (corners.vertices[2].*member - first.*member) * weights.y;
        };
        const vec2 weights = barycentric(ray.origin + ray.direction * depth - to_first);
        Surface& surface = point.surface;
        surface.normal = normalize(first.normal + change(&Corner::normal, weights)) * choose(cosine < 0, 1, -1);
        surface.noise_coord = vec4(first.noise_coord + change(&Corner::noise_coord, weights), corners.noise_scale);
        surface.noise_dx = change(&Corner::noise_coord, barycentric(surface.position_dx));
        surface.noise_dy = change(&Corner::noise_coord, barycentric(surface.position_dy));
        surface.color_gloss = first.color + change(&Corner::color, weights);
        surface.glow_mottle = corners.glow_mottle;
        surface.receives_snow = corners.receives_snow;
        point.material = Uint(Int(corners.material));
    }

    uint32_t material_of(uint32_t id) const {
        return materials_[triangles_.mesh_of(id).draw - triangles_.draws().data()];
    }

    /// Calls `put(index, value)` for each float of a triangle's `Corners`.
    template <class Put>
    HWY_INLINE void read_triangle(uint32_t id, const Put& put) const {
        const std::array<const WorldVertex*, 3> vertices = triangles_.corners_of(id);
        // Read before the stores, which the compiler must assume to alias them.
        const SurfaceDraw* const draw = triangles_.mesh_of(id).draw;
        const uint32_t material = material_of(id);
        size_t index = 0;
        const auto put_all = [&](const float* values, int count) HWY_ATTR {
#pragma GCC unroll 9
            for (int value = 0; value < count; ++value) put(index++, values[value]);
        };
#pragma GCC unroll 3
        for (const WorldVertex* vertex : vertices) {
            put_all(&vertex->position.x, 3);
            put_all(&vertex->normal.x, 3);
            put_all(&vertex->noise_coord.x, 3);
            put_all(&vertex->color_gloss.x, 4);
        }
        put(index++, vertices[0]->noise_coord.w);
        put_all(&vertices[0]->glow_mottle.x, 4);
        put(index++, draw->batch.animation ? 0.F : 1.F);
        put(index, static_cast<float>(material));
    }

    /// Replaces the lanes whose triangle has changed, a triangle at a time.
    HWY_INLINE void fetch(const Uint& ids, Corners& corners) const {
        auto* const values = reinterpret_cast<float*>(&corners);
        HWY_ALIGN uint32_t each[lanes];
        hn::Store(ids.lanes, uint_tag, each);
        for (Bool left = !is_equal(ids, std::exchange(corners.ids, ids)); any_lane(left);) {
            const uint32_t id = each[hn::FindFirstTrue(float_tag, left.lanes)];
            const Bool same = is_equal(ids, id);
            read_triangle(id, [&](size_t index, float value)
                                  HWY_ATTR { store_where(same.lanes, broadcast(value), values + index * lanes); });
            left = left && !same;
        }
    }

    const VisibleTriangles& triangles_;
    std::vector<uint32_t> materials_;
    float pixel_size_;  ///< At a depth of 1.
    struct {
        WorldVertex vertex;
        uint32_t material;
        float height_over_eye, frequency;
    } ground_{};
};

/// The shader with the uniforms of each material, and of each sample of the lights.
class WorldShaders {
public:
    WorldShaders(const WorldScene& scene, const VisibleTriangles& triangles)
        : common_{}, interpolator_(triangles, add_materials(scene, triangles)) {
        if (!common_.has_shadows) return;
        by_sample_.assign(world_samples, common_);
        interleaved_.assign(world_samples, common_);
        for (int sample = 0; sample < world_samples; ++sample) {
            const gl::Uniforms uniforms = scene.sample_uniforms(sample);
            set_uniforms(by_sample_[sample], uniforms);
            for (uint32_t first = 0; first < world_samples; ++first) {
                const Uint samples =
                    hn::BitCast(uint_tag, iota(static_cast<int>(first))) & broadcast_uint(world_samples - 1);
                set_uniforms(interleaved_[first], uniforms, is_equal(samples, sample));
            }
        }
    }

    const WorldShader& common() const { return common_; }

    /// Some lane must have an id. `corners` is a cache, for the calls of one frame.
    HWY_INLINE void interpolate(const Uint& ids, const vec2& pixel, Corners& corners, SurfacePoint& point) const {
        interpolator_.interpolate(common_, ids, pixel, corners, point);
    }

    /// With `interleaves`, each lane takes the sample after the last one's.
    HWY_NOINLINE LightVisibility light_visibility(const Surface& surface, int sample, bool interleaves) const {
        if (!common_.has_shadows) return {1, 1, 1};
        return (interleaves ? interleaved_ : by_sample_)[sample].light_visibility(surface.position, surface.normal);
    }

    /// The other lanes get zeros.
    HWY_NOINLINE Shaded shade_opaque(const SurfacePoint& point, const LightVisibility& visibility,
                                     const Bool& is_wanted) const {
        HWY_ALIGN uint32_t each[lanes];
        hn::Store(point.material.lanes, uint_tag, each);
        if (!any_lane(!is_wanted || !is_equal(point.material, each[0])))
            return shade_material(each[0], point.surface, visibility);
        Shaded all{vec3(0), vec3(0), vec3(0), vec3(0), vec2(0)};
        for (Bool left = is_wanted; any_lane(left);) {
            const uint32_t material = each[hn::FindFirstTrue(float_tag, left.lanes)];
            const Bool same = left && is_equal(point.material, material);
            const Shaded one = shade_material(material, point.surface, visibility);
            all = {choose(same, one.static_light, all.static_light), choose(same, one.sun_light, all.sun_light),
                   choose(same, one.albedo, all.albedo), choose(same, one.normal, all.normal),
                   choose(same, one.transparency, all.transparency)};
            left = left && !same;
        }
        return all;
    }

    HWY_NOINLINE vec4 shade_glass(const Surface& surface) const { return common_.shade_glass(surface); }

    HWY_NOINLINE WorldShader::GBufferPixel resolve(const vec2& pixel, const SolidSums& solids, const GlassSums& panes,
                                                   float samples) const {
        return common_.resolve(pixel, solids, panes, samples);
    }

    /// For pixels that see no surface. Inlined, most of it is constant.
    HWY_INLINE WorldShader::GBufferPixel resolve_sky(const vec2& pixel) const {
        return common_.resolve(pixel, no_solids(), no_glass(), 1);
    }

private:
    HWY_NOINLINE Shaded shade_material(uint32_t material, const Surface& surface,
                                       const LightVisibility& visibility) const {
        return materials_[material].shade_opaque(surface, visibility);
    }

    /// Returns the material of each draw. Batches with the same features share one, and so are shaded together.
    std::vector<uint32_t> add_materials(const WorldScene& scene, const VisibleTriangles& triangles) {
        set_uniforms(common_, scene.uniforms() + scene.features());
        std::map<std::pair<std::vector<int>, const void*>, uint32_t> known;
        std::vector<uint32_t> indices;
        for (const SurfaceDraw& draw : triangles.draws()) {
            const gl::Uniforms features = scene.features_of(draw.batch);
            std::vector<int> values;
            for (const gl::Uniform& feature : features) values.push_back(std::get<int>(feature.value));
            const auto [entry, is_new] = known.emplace(
                std::pair(values, draw.batch.material.empty() ? nullptr : &draw.batch), materials_.size());
            if (is_new) set_uniforms(materials_.emplace_back(common_), features + draw.batch.material);
            indices.push_back(entry->second);
        }
        return indices;
    }

    WorldShader common_;
    std::vector<WorldShader> materials_, by_sample_;
    std::vector<WorldShader> interleaved_;  ///< By the sample of the first lane.
    SurfaceInterpolator interpolator_;
};

}  // namespace plume::HWY_NAMESPACE::glsl
HWY_AFTER_NAMESPACE();

#endif
