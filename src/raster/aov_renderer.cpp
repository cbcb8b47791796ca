#include "raster/aov_renderer.h"

#include <cassert>
#include <glm/gtc/packing.hpp>

#include "core/math/spline.h"
#include "raster/tile_rasterizer.h"
#include "raster/volume/aov_volume.h"
#include "stage/camera_cuts.h"

namespace plume {
namespace {

AovPixels render_pixels(const AovScene& aov, const Simulation& simulation, double time, double speed) {
    TileRasterizer rasterizer(aov.scene.size);
    return BuiltAov(aov, simulation, time, speed).draw(rasterizer);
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
    : scene_(without_lights(std::move(scene))), cell_seconds_(cell_seconds) {}

double AovRenderer::depth_range() const {
    const View view(scene_.camera, scene_.size, 0);
    return view.height_at(view.target_depth) * std::max(scene_.size.width, scene_.size.height) / scene_.size.height;
}

/// With all lights off, only emission is seen.
AovPixels AovRenderer::render_emission(const Simulation& simulation, double time) const {
    RenderScene scene = scene_;
    scene.post.exposure = Spline(scene.post.exposure).at(time).x;
    return render_pixels({scene}, simulation, time, speed_);
}

AovPixels AovRenderer::render_depth(const Simulation& simulation, double time) const {
    const View view(scene_.camera, scene_.size, time);
    const auto encode = [&, range = depth_range()](size_t count, const Column3& positions, const Column3& /*later*/,
                                                   Column3& color) {
        color.set_uniform(false);
        for (size_t row = 0; row < count; ++row) {
            const double depth = view.depth_of(positions.at(row)) - view.target_depth;
            color.set(row, Vec3(std::clamp(0.5 + depth / range, 0.0, 1.0)));
        }
    };
    return render_pixels(showing_values(scene_, {encode}), simulation, time, speed_);
}

MotionImage AovRenderer::draw_motion(const Simulation& simulation, double time) const {
    // Keeps slow, faint particles clear of the half floats' subnormal range.
    constexpr float gain = 256;
    const View view(scene_.camera, scene_.size, time);
    const View next_view(scene_.camera, scene_.size, follow_until_cut(scene_.camera, time, speed_ * cell_seconds_));
    MotionImage image{scene_.size, std::vector<glm::vec2>(scene_.size.area()),
                      std::vector<uint8_t>(scene_.size.area())};
    for (int axis = 0; axis < 2; ++axis) {
        // Light cannot be negative, and an offset would cost precision, so each sign has a channel.
        const auto encode = [&](size_t count, const Column3& positions, const Column3& later, Column3& color) {
            color.set_uniform(false);
            for (size_t row = 0; row < count; ++row) {
                const Vec2 motion = (next_view.project(later.at(row)) - view.project(positions.at(row))) /
                                    Vec2(view.size.width, -view.size.height);
                const double value = gain * std::clamp(motion[axis], -max_displacement, max_displacement);
                color.set(row, {std::max(value, 0.0), std::max(-value, 0.0), 0});
            }
        };
        const AovPixels pixels =
            render_pixels(showing_values(scene_, {encode, speed_ * cell_seconds_}), simulation, time, speed_);
        parallel_items(pixels.size(), [&](size_t index) {
            const glm::vec3 mean = unpremultiply(pixels[index], 0);
            image.displacement[index][axis] = (mean.r - mean.g) / gain;
            image.coverage[index] = to_unorm8(pixels[index].a);
        });
    }
    return image;
}

AovPixels AovRenderer::render_lit_from(const Vec3& direction, const Simulation& simulation, double time) const {
    RenderScene scene = scene_;
    scene.post.exposure = 0;
    scene.world.lights.sun = {.direction = direction, .intensity = 1};
    scene.world.lights.smoke.anisotropy = 0;  // or thin back-lit smoke would exceed 1
    for (EmitterDrawInfo& info : scene.emitters) {
        if (info.look.material().blend == BlendMode::add) info.look.draw = Invisible{};
        make_white(info.look, {.lit = true});
    }
    return render_pixels({scene, {}, whiten_volume}, simulation, time, speed_);
}

/// Six-way lighting: each channel is lit along one view axis, from its positive or its negative side.
AovPixels AovRenderer::render_six_way(bool positive, const Simulation& simulation, double time) const {
    const View view(scene_.camera, scene_.size, time);
    const std::array<Vec3, 3> axes{view.right, -view.down, view.forward};
    AovPixels packed(scene_.size.area());
    for (int channel = 0; channel < 3; ++channel) {
        const AovPixels lit = render_lit_from(positive ? axes[channel] : -axes[channel], simulation, time);
        parallel_items(lit.size(), [&](size_t index) {
            // Thin smoke is fully lit, so texture filtering should find white beyond its edge.
            packed[index][channel] = static_cast<float>(linear_to_srgb(unpremultiply(lit[index], 1).r));
            packed[index].a = lit[index].a;
        });
    }
    if (positive) return packed;
    const AovPixels emission = render_emission(simulation, time);
    parallel_items(packed.size(), [&](size_t index) {
        const auto brightness = static_cast<float>(luminance(Vec3(emission[index])));
        packed[index].a = brightness / (1 + brightness);
    });
    return packed;
}

Image AovRenderer::draw(Aov aov, const Simulation& simulation, double time) const {
    assert(aov != Aov::motion);
    AovPixels pixels;
    if (aov == Aov::emission) {
        pixels = parallel_transform(render_emission(simulation, time), [](const glm::vec4& pixel) {
            return glm::vec4(to_srgb(Vec3(pixel) / (1 + max_component(Vec3(pixel)))), 1);
        });
    } else if (aov == Aov::depth) {
        pixels = parallel_transform(render_depth(simulation, time), [](const glm::vec4& pixel) {
            return glm::vec4(unpremultiply(pixel, 0.5F), pixel.a);
        });
    } else {
        pixels = render_six_way(aov == Aov::six_way_a, simulation, time);
    }

    Image image{scene_.size, std::vector<uint8_t>(4 * pixels.size())};
    parallel_items(pixels.size(), [&](size_t index) {
        for (int channel = 0; channel < 4; ++channel)
            image.rgba[4 * index + channel] = to_unorm8(pixels[index][channel]);
    });
    return image;
}

}  // namespace plume
