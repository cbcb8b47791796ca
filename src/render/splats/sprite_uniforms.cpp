#include "render/splats/sprite_uniforms.h"

#include "render/shaders.h"

namespace plume {

namespace {

glm::mat4 shutter_view_matrix(const View& now, const View& other) {
    const auto row = [&](const Vec3& axis) { return glm::dvec4(axis, glm::dot(axis, now.eye - other.eye)); };
    const double zoom = other.focal_length / now.focal_length;
    return glm::transpose(
        glm::dmat4(row(other.right * zoom), row(other.down * zoom), row(other.forward), {0, 0, 0, 1}));
}

}  // namespace

gl::Uniforms sprite_frame_uniforms(const DeviceSprites& sprites) {
    const ViewConstants& constants = sprites.constants;
    const View& view = constants.view;
    const ShutterViews shutter = constants.shutter_views.value_or(ShutterViews{view, view});
    const CascadeLayout layout = sprites.smoke_light != nullptr ? sprites.smoke_light->layout() : CascadeLayout();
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
                        {"distant_light", glm::vec3(sprites.unshadowed.sun + sprites.unshadowed.ambient)},
                        {"light_count", static_cast<int>(sprites.unshadowed.sphere_lights.size())},
                        {"cascade_apex", layout.apex},
                        {"inverse_extent_above", layout.inverse_extent_above},
                        {"inverse_extent_below", layout.inverse_extent_below},
                        {"depth_gradient", glm::vec4(layout.depth_gradient, layout.scale_at_apex)},
                        {"min_cascade_scale", layout.min_scale}};
}

gl::Uniforms sprite_emitter_uniforms(const SpriteState& state, bool has_smoke_light) {
    const Sprite& style = *state.style;
    const SpriteTexture& texture = *state.texture;
    const size_t cells = texture.images.empty() ? 1 : texture.cells();
    const auto* file = std::get_if<TextureFile>(&style.texture);
    return {{"first_row", static_cast<int>(state.first_row)},
            {"particle_count", static_cast<int>(state.rows)},
            {"velocity_column", state.velocity},
            {"shutter_column", state.shutter},
            {"sheet_column", state.sheet},
            {"inherited_column", state.inherited},
            {"time", state.time},
            {"detail_scale", state.detail_scale},
            {"is_emissive", state.is_emissive},
            {"palette", glm::mat4(state.palette)},
            {"is_lit", style.material.lit},
            {"has_shadows", style.material.shadows && has_smoke_light},
            {"overlap", static_cast<float>(style.overlap * texture.mean_alpha)},
            {"is_sized_in_pixels", state.is_sized_in_pixels},
            {"is_stretched", style.stretch.has_value()},
            {"is_rotated", style.angle != NumberValue(0) || style.spin != NumberValue(0)},
            {"is_additive", style.material.blend != BlendMode::alpha},
            {"depth_fade_rate", static_cast<float>(1 / std::max(style.material.depth_fade, 1e-9))},
            {"texture_footprint", static_cast<int>(texture.footprint)},
            {"aspect_scale", texture.aspect_scale},
            {"texture_mean", glm::vec4(texture.mean_color, texture.mean_alpha)},
            {"texture_size", glm::vec2(texture.size.width, texture.size.height)},
            {"level_count", static_cast<int>(texture.levels)},
            {"cell_count", static_cast<int>(cells)},
            {"cycles", static_cast<float>(file != nullptr && cells > 1 ? file->cycles : 0)},
            {"cell_key_low", static_cast<int>(static_cast<uint32_t>(state.cell_key))},
            {"cell_key_high", static_cast<int>(static_cast<uint32_t>(state.cell_key >> 32U))}};
}

}  // namespace plume
