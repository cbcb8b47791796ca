#include "render/world/gl_shadow_maps.h"

namespace plume {
namespace {

gl::Texture make_depth_array(int resolution, size_t layers) {
    return gl::Texture::array({resolution, resolution}, std::max(1, static_cast<int>(layers)), gl::Format::depth16,
                              gl::SamplerMode::shadow);
}

/// The texels of a map that a batch may cover.
Rect area_in_map(const WorldGeometry::DrawBatch& batch, const glm::mat4& to_clip, int resolution) {
    Bounds box;
    for (const WorldGeometry::Part& part : batch.parts) box.grow(part.triangles.bounds);
    if (box.empty()) return {};
    Bounds clip_box;  // of x, y and w
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 point = glm::mix(box.min, box.max, glm::bvec3(corner & 1, corner & 2, corner & 4));
        const glm::dvec4 clip = glm::dmat4(to_clip) * glm::dvec4(batch.pose.to_world(point), 1);
        clip_box.grow(Vec3(clip.x, clip.y, clip.w));
    }
    if (clip_box.max.z <= 0) return {};
    const double nearest = std::max(clip_box.min.z, 1e-30);
    const Vec2 low =
        (glm::min(Vec2(clip_box.min) / nearest, Vec2(clip_box.min) / clip_box.max.z) + 1.0) * (0.5 * resolution);
    const Vec2 high =
        (glm::max(Vec2(clip_box.max) / nearest, Vec2(clip_box.max) / clip_box.max.z) + 1.0) * (0.5 * resolution);
    const glm::ivec2 first = glm::clamp(low - 1.0, 0.0, 1.0 * resolution);
    const glm::ivec2 end = glm::clamp(high + 2.0, 0.0, 1.0 * resolution);
    return {first.x, first.y, end.x, end.y};
}

class GlShadowMaps final : public ShadowMapArray {
public:
    GlShadowMaps(int resolution, size_t layers, bool has_moving_casters)
        : maps_(make_depth_array(resolution, layers)), moving_areas_(layers) {
        if (has_moving_casters) static_maps_ = make_depth_array(resolution, layers);
    }

    void draw_static_casters(const WorldGeometry& geometry, std::span<const glm::mat4> to_clip,
                             int first_layer) override {
        for (int layer = first_layer; const glm::mat4& matrix : to_clip) {
            const gl::Framebuffer target(static_maps_ ? *static_maps_ : maps_, layer);
            target.clear_depth();
            draw_casters(geometry, false, target, matrix);
            moving_areas_[layer++] = Rect::of(target.size());
        }
    }

    void draw_moving_casters(const WorldGeometry& geometry, std::span<const glm::mat4> to_clip) override {
        for (int layer = 0; layer < std::ssize(to_clip); ++layer) {
            const gl::Framebuffer target(maps_, layer);
            Rect& area = moving_areas_[layer];
            if (!area.empty()) target.copy_depth(gl::Framebuffer(*static_maps_, layer), area);
            area = draw_casters(geometry, true, target, to_clip[layer]);
        }
    }

    gl::Uniform uniform(const char* name) const override { return {name, &maps_}; }

private:
    /// Returns the area that it drew in.
    static Rect draw_casters(const WorldGeometry& geometry, bool moving, const gl::Framebuffer& target,
                             const glm::mat4& to_clip) {
        Rect drawn;
        for (const WorldGeometry::DrawBatch& batch : geometry.batches()) {
            const Rect area = batch.casts_shadows(moving) ? area_in_map(batch, to_clip, target.size().width) : Rect{};
            if (area.empty()) continue;
            drawn = drawn.enclosing(area);
            gl::draw({.target = target,
                      .program = geometry.depth_program(batch),
                      .mesh = batch.mesh(),
                      .uniforms = batch.uniforms() + gl::Uniforms{{"origin", glm::vec3(0)}, {"to_clip", to_clip}},
                      .depth = gl::DepthMode::test_and_write,
                      .depth_bias = bias,
                      .depth_clamp = is_directional(to_clip)});
        }
        return drawn;
    }

    gl::Texture maps_;
    std::optional<gl::Texture> static_maps_;  ///< The static casters alone. Only kept if other casters move.
    std::vector<Rect> moving_areas_;          ///< For each layer, where it differs from `static_maps_`.
};

}  // namespace

std::unique_ptr<ShadowMapArray> make_gl_shadow_maps(int resolution, size_t layers, bool has_moving_casters) {
    return std::make_unique<GlShadowMaps>(resolution, layers, has_moving_casters);
}

}  // namespace plume
