#include "raster/aov_renderer.h"

#include <cassert>
#include <glm/gtc/packing.hpp>

#include "raster/tile_rasterizer.h"
#include "raster/volume/aov_volume.h"
#include "stage/camera_cuts.h"

namespace plume {
namespace {

/// Renders one frame on the CPU, with opacity in the alpha.
std::vector<glm::vec4> render_pixels(const RenderScene& scene, const Simulation& simulation, double time,
                                     const ColorOverride& color_override = {}, bool has_white_volumes = false) {
    TileRasterizer rasterizer(scene.size);
    SplatBuilder builder(scene, color_override);
    if (has_white_volumes) builder.set_volume_edit(whiten_volume);
    builder.build(simulation, time);
    std::vector<LitVolume> painted;
    for (const LitVolume& lit : builder.volumes()) {
        if (color_override.apply) painted.push_back(paint_values(lit.volume, color_override));
    }
    VolumeFrame volumes;
    volumes.prepare(color_override.apply ? std::span<const LitVolume>(painted) : builder.volumes(),
                    builder.constants());
    std::vector<glm::vec4> pixels;
    for (const HalfPixel& half :
         rasterizer.draw(builder.splats(), builder.atlas(), builder.dynamic_lighting(), volumes)) {
        const glm::vec4 pixel = glm::unpackHalf4x16(std::bit_cast<uint64_t>(half));
        pixels.emplace_back(glm::vec3(pixel), 1 - pixel.a);
    }
    return pixels;
}

/// Makes a look white and non-emissive, with the given material. A texture keeps only its alpha.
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

/// Measured from the centre of the image, in image widths and heights, with Y up.
Vec2 screen_position(const View& view, const Vec3& point) {
    const Vec3 offset = point - view.eye;
    const double scale = view.focal_length / (view.perspective ? std::max(view.depth_of(point), view.near_depth()) : 1);
    return scale *
           Vec2(glm::dot(offset, view.right) / view.size.width, -glm::dot(offset, view.down) / view.size.height);
}

/// Returns `fallback` where the alpha is too small for half floats to hold the colour.
glm::vec3 unpremultiply(const glm::vec4& pixel, float fallback) {
    return pixel.a > 1e-3F ? glm::vec3(pixel) / pixel.a : glm::vec3(fallback);
}

uint8_t to_unorm8(float value) {
    return static_cast<uint8_t>(std::lround(255 * std::clamp(value, 0.F, 1.F)));
}

glm::vec3 to_srgb(const glm::vec3& light) {
    return {linear_to_srgb(light.r), linear_to_srgb(light.g), linear_to_srgb(light.b)};
}

}  // namespace

AovRenderer::AovRenderer(RenderScene scene, double cell_seconds)
    : scene_(std::move(scene)), cell_seconds_(cell_seconds) {
    const std::optional<double> ground_height = scene_.world.ground_height();
    std::vector<Prop> volumes = std::move(scene_.world.volumes);
    scene_.world = {
        .lights = {.sun = {.intensity = 0}, .sky = {Vec3(0.0)}, .fire = 0, .smoke = scene_.world.lights.smoke}};
    scene_.world.volumes = std::move(volumes);
    // A black ground is neither drawn nor reflects, but gives an orthographic view the near plane of the colour sheet.
    if (ground_height) scene_.world.ground = Ground{.height = *ground_height, .surface = {.color = {Vec3(0.0)}}};
}

double AovRenderer::depth_range() const {
    const View view(scene_.camera, scene_.size, 0);
    return view.height_at(view.target_depth) * std::max(scene_.size.width, scene_.size.height) / scene_.size.height;
}

/// With all lights off, only emission is seen.
AovRenderer::Pixels AovRenderer::render_emission(const Simulation& simulation, double time) const {
    return render_pixels(scene_, simulation, time);
}

/// Draws every particle as opaque as its alpha, so that each pixel is a mean of the values weighted by visibility.
AovRenderer::Pixels AovRenderer::render_values(const ColorOverride& values, const Simulation& simulation,
                                               double time) const {
    RenderScene scene = scene_;
    scene.post.exposure = 0;
    for (EmitterDrawInfo& info : scene.emitters) make_white(info.look, {.blend = BlendMode::alpha});
    return render_pixels(scene, simulation, time, values);
}

AovRenderer::Pixels AovRenderer::render_depth(const Simulation& simulation, double time) const {
    const View view(scene_.camera, scene_.size, time);
    const auto encode = [&, range = depth_range()](size_t count, const Column3& positions, const Column3& /*later*/,
                                                   Column3& color) {
        color.set_uniform(false);
        for (size_t row = 0; row < count; ++row) {
            const double depth = view.depth_of(positions.at(row)) - view.target_depth;
            color.set(row, Vec3(std::clamp(0.5 + depth / range, 0.0, 1.0)));
        }
    };
    return render_values({encode}, simulation, time);
}

MotionImage AovRenderer::draw_motion(const Simulation& simulation, double time) const {
    // Keeps slow, faint particles clear of the half floats' subnormal range.
    constexpr float gain = 256;
    const View view(scene_.camera, scene_.size, time);
    const View next_view(scene_.camera, scene_.size, follow_until_cut(scene_.camera, time, cell_seconds_));
    MotionImage image{scene_.size, std::vector<glm::vec2>(scene_.size.area()),
                      std::vector<uint8_t>(scene_.size.area())};
    for (int axis = 0; axis < 2; ++axis) {
        // Light cannot be negative, and an offset would cost precision, so each sign has a channel.
        const auto encode = [&](size_t count, const Column3& positions, const Column3& later, Column3& color) {
            color.set_uniform(false);
            for (size_t row = 0; row < count; ++row) {
                const Vec2 motion =
                    screen_position(next_view, later.at(row)) - screen_position(view, positions.at(row));
                const double value = gain * std::clamp(motion[axis], -max_displacement, max_displacement);
                color.set(row, {std::max(value, 0.0), std::max(-value, 0.0), 0});
            }
        };
        const Pixels pixels = render_values({encode, cell_seconds_}, simulation, time);
        for (size_t index = 0; index < pixels.size(); ++index) {
            const glm::vec3 mean = unpremultiply(pixels[index], 0);
            image.displacement[index][axis] = (mean.r - mean.g) / gain;
            image.coverage[index] = to_unorm8(pixels[index].a);
        }
    }
    return image;
}

AovRenderer::Pixels AovRenderer::render_lit_from(const Vec3& direction, const Simulation& simulation,
                                                 double time) const {
    RenderScene scene = scene_;
    scene.post.exposure = 0;
    scene.world.lights.sun = {.direction = direction, .intensity = 1};
    scene.world.lights.smoke.anisotropy = 0;  // or thin back-lit smoke would exceed 1
    for (EmitterDrawInfo& info : scene.emitters) {
        if (info.look.material().blend == BlendMode::add) info.look.draw = Invisible{};
        make_white(info.look, {.lit = true});
    }
    return render_pixels(scene, simulation, time, {}, true);
}

/// Six-way lighting: each channel is lit along one view axis, from its positive or its negative side.
AovRenderer::Pixels AovRenderer::render_six_way(bool positive, const Simulation& simulation, double time) const {
    const View view(scene_.camera, scene_.size, time);
    const std::array<Vec3, 3> axes{view.right, -view.down, view.forward};
    Pixels packed(scene_.size.area());
    for (int channel = 0; channel < 3; ++channel) {
        const Pixels lit = render_lit_from(positive ? axes[channel] : -axes[channel], simulation, time);
        for (size_t index = 0; index < lit.size(); ++index) {
            // Thin smoke is fully lit, so texture filtering should find white beyond its edge.
            packed[index][channel] = static_cast<float>(linear_to_srgb(unpremultiply(lit[index], 1).r));
            packed[index].a = lit[index].a;
        }
    }
    if (positive) return packed;
    const Pixels emission = render_emission(simulation, time);
    for (size_t index = 0; index < packed.size(); ++index) {
        const auto brightness = static_cast<float>(luminance(Vec3(emission[index])));
        packed[index].a = brightness / (1 + brightness);
    }
    return packed;
}

Image AovRenderer::draw(Aov aov, const Simulation& simulation, double time) const {
    assert(aov != Aov::motion);
    Pixels pixels;
    if (aov == Aov::emission) {
        pixels = render_emission(simulation, time);
        for (glm::vec4& pixel : pixels) pixel = {to_srgb(Vec3(pixel) / (1 + max_component(Vec3(pixel)))), 1};
    } else if (aov == Aov::depth) {
        pixels = render_depth(simulation, time);
        for (glm::vec4& pixel : pixels) pixel = {unpremultiply(pixel, 0.5F), pixel.a};
    } else {
        pixels = render_six_way(aov == Aov::six_way_a, simulation, time);
    }

    Image image{scene_.size};
    for (const glm::vec4& pixel : pixels) {
        for (int channel = 0; channel < 4; ++channel) image.rgba.push_back(to_unorm8(pixel[channel]));
    }
    return image;
}

}  // namespace plume
