#include "render/splats/particle_uniforms.h"

#include "render/shaders.h"

namespace plume {

namespace {

glm::mat4 shutter_view_matrix(const View& now, const View& other) {
    const auto row = [&](const Vec3& axis) { return glm::dvec4(axis, glm::dot(axis, now.eye - other.eye)); };
    const double zoom = other.focal_length / now.focal_length;
    return glm::transpose(
        glm::dmat4(row(other.right * zoom), row(other.down * zoom), row(other.forward), {0, 0, 0, 1}));
}

gl::Uniforms style_uniforms(const SpriteStyle& style) {
    const Sprite& sprite = style.sprite;
    const SpriteTexture& texture = style.texture;
    const size_t cells = texture.images.empty() ? 1 : texture.cells();
    const auto* file = std::get_if<TextureFile>(&sprite.texture);
    return {{"blocked_fraction", style.coverage},
            {"overlap", static_cast<float>(sprite.overlap * texture.mean_alpha)},
            {"is_sized_in_pixels", style.is_sized_in_pixels},
            {"is_card", sprite.tumble.has_value()},
            {"is_stretched", sprite.stretch.has_value()},
            {"is_rotated", sprite.angle != NumberValue(0) || sprite.spin != NumberValue(0)},
            {"texture_footprint", static_cast<int>(texture.footprint)},
            {"aspect_scale", texture.aspect_scale},
            {"texture_mean", glm::vec4(texture.mean_color, texture.mean_alpha)},
            {"texture_size", glm::vec2(texture.size.width, texture.size.height)},
            {"level_count", static_cast<int>(texture.levels)},
            {"cell_count", static_cast<int>(cells)},
            {"cycles", static_cast<float>(file != nullptr && cells > 1 ? file->cycles : 0)}};
}

gl::Uniforms style_uniforms(const RibbonStyle& style) {
    return {{"is_streak", false},
            {"is_joined", style.is_joined},
            {"has_tip", style.has_tip},
            {"blocked_fraction", style.coverage}};
}

gl::Uniforms style_uniforms(const StreakStyle& style) {
    return {{"is_streak", true},
            {"is_joined", true},
            {"streak_pixels", style.pixels},
            {"max_streak_gain", style.max_gain},
            {"inverse_detail", style.inverse_detail}};
}

}  // namespace

gl::Uniforms particle_frame_uniforms(const DeviceParticles& particles) {
    const ViewConstants& constants = particles.constants;
    const View& view = constants.view;
    const ShutterViews shutter = constants.shutter_views.value_or(ShutterViews{view, view});
    return camera_uniforms(view) +
           gl::Uniforms{{"gain", static_cast<float>(constants.exposure_scale)},
                        {"near_depth", static_cast<float>(view.near_depth())},
                        {"near_fade", static_cast<float>(constants.near_fade)},
                        {"lens", glm::vec2(0.5 * view.aperture * view.focal_length, view.focus)},
                        {"haze_extinction", static_cast<float>(1 / constants.haze_distance)},
                        {"haze_color", glm::vec3(constants.haze_color)},
                        {"camera_moves", constants.shutter_views.has_value()},
                        {"half_shutter", static_cast<float>(constants.half_shutter)},
                        {"opening_view", shutter_view_matrix(view, shutter.open)},
                        {"closing_view", shutter_view_matrix(view, shutter.close)},
                        {"sun_light", glm::vec3(particles.unshadowed.sun)},
                        {"towards_sun", glm::vec3(particles.unshadowed.to_sun)},
                        {"ambient_light", glm::vec3(particles.unshadowed.ambient)},
                        {"light_count", static_cast<int>(particles.unshadowed.sphere_lights.size())}};
}

gl::Uniforms emitter_uniforms(const ParticleState& state, bool has_smoke_light) {
    const ParticleMaterial& material = state.material;
    return std::visit([](const auto& style) { return style_uniforms(style); }, state.style) +
           gl::Uniforms{{"first_splat", static_cast<int>(state.first_splat)},
                        {"particle_count", static_cast<int>(state.rows)},
                        {"splats_per_particle", static_cast<int>(state.splats_per_particle)},
                        {"time", state.time},
                        {"detail_scale", state.detail_scale},
                        {"is_emissive", state.is_emissive},
                        {"palette", glm::mat4(state.palette)},
                        {"is_lit", material.lit},
                        {"has_shadows", material.shadows && has_smoke_light},
                        {"is_additive", material.blend != BlendMode::alpha},
                        {"depth_fade_rate", static_cast<float>(1 / std::max(material.depth_fade, 1e-9))},
                        {"cell_key_low", static_cast<int>(static_cast<uint32_t>(state.cell_key))},
                        {"cell_key_high", static_cast<int>(static_cast<uint32_t>(state.cell_key >> 32U))}};
}

}  // namespace plume
