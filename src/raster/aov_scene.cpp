#include "raster/aov_scene.h"

#include <glm/gtc/packing.hpp>

#include "raster/tile_rasterizer.h"
#include "raster/volume/aov_volume.h"

namespace plume {

RenderScene without_lights(RenderScene scene) {
    const std::optional<double> ground_height = scene.world.ground_height();
    std::vector<Prop> volumes = std::move(scene.world.volumes);
    scene.world = {
        .lights = {.sun = {.intensity = 0}, .sky = {Vec3(0.0)}, .fire = 0, .smoke = scene.world.lights.smoke}};
    scene.world.volumes = std::move(volumes);
    // A black ground is neither drawn nor reflects, but gives an orthographic view the near plane of the colour image.
    if (ground_height) scene.world.ground = Ground{.height = *ground_height, .surface = {.color = {Vec3(0.0)}}};
    return scene;
}

void make_white(Look& look, ParticleMaterial material) {
    look.color = Color{};
    look.temperature.reset();
    std::visit(
        [&](auto& style) {
            if constexpr (requires { style.material; }) style.material = material;
            if constexpr (requires { style.ribbon; })
                style.ribbon = {style.ribbon.taper, {}, style.ribbon.fade, style.ribbon.section};
        },
        look.draw);

    auto* sprite = std::get_if<Sprite>(&look.draw);
    auto* texture = sprite != nullptr ? std::get_if<TextureFile>(&sprite->texture) : nullptr;
    if (texture == nullptr) return;
    LinearImage mask = *texture->file.image;
    for (glm::vec4& texel : mask.pixels) texel = glm::vec4(texel.a);
    texture->file.image = std::make_shared<const LinearImage>(std::move(mask));
}

AovScene showing_values(RenderScene unlit_scene, ColorOverride values) {
    unlit_scene.post.exposure = 0;
    for (EmitterDrawInfo& info : unlit_scene.emitters) make_white(info.look, {.blend = BlendMode::alpha});
    return {std::move(unlit_scene), std::move(values)};
}

AovPixels to_aov_pixels(std::span<const HalfPixel> frame) {
    return parallel_transform(frame, [](const HalfPixel& halves) {
        const glm::vec4 pixel = glm::unpackHalf4x16(std::bit_cast<uint64_t>(halves));
        return glm::vec4(glm::vec3(pixel), 1 - pixel.a);
    });
}

AovPixels rasterize_aov(const SplatBuilder& builder, std::span<const LitVolume> volumes, TileRasterizer& rasterizer) {
    VolumeFrame frame;
    frame.prepare(volumes, builder.constants());
    return to_aov_pixels(rasterizer.draw(builder.splats(), builder.atlas(), builder.dynamic_lighting(), frame));
}

BuiltAov::BuiltAov(const AovScene& aov, const Simulation& simulation, double time, double speed)
    : builder_(aov.scene, aov.values) {
    builder_.set_volume_edit(aov.volume_edit);
    builder_.build(simulation, time, speed);
    if (!aov.values.apply && !aov.volume_values) return;
    painted_.emplace();
    for (const LitVolume& lit : builder_.volumes())
        painted_->push_back(paint_values(lit.volume, aov.volume_values ? aov.volume_values(lit.volume) : aov.values));
}

AovPixels BuiltAov::draw(TileRasterizer& rasterizer) const {
    return rasterize_aov(builder_, painted_ ? *painted_ : builder_.volumes(), rasterizer);
}

}  // namespace plume
