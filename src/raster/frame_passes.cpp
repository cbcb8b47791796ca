#include "raster/frame_passes.h"

#include <fmt/format.h>

#include <glm/gtc/packing.hpp>

#include "raster/volume/aov_volume.h"
#include "stage/camera_cuts.h"

namespace plume {
namespace {

/// The depth where nothing is seen, as Blender writes it.
constexpr float empty_depth = 1e10F;
/// A fainter effect leaves a pixel's depth and motion to what is behind it.
constexpr float min_value_coverage = 1.F / 64;

/// Light cannot be negative, so each sign has a channel. The third is the weight to divide by.
Vec3 encode_signed(double value) {
    return {std::max(value, 0.0), std::max(-value, 0.0), 1};
}

std::optional<float> decode_signed(const glm::vec4& pixel) {
    return pixel.b > min_value_coverage ? std::optional((pixel.r - pixel.g) / pixel.b) : std::nullopt;
}

/// Black solids, with no glass.
CpuGBuffer occluders_of(const ScratchArray<PackedDepths>& depths) {
    return {.static_light = parallel_generate(depths.size(), [](size_t /*index*/) { return HalfPixel{}; }),
            .depths = parallel_copy(depths)};
}

/// Whether its particles are a flat colour, which is neither lit nor a light.
bool is_flat_color(const Look& look) {
    const ParticleMaterial material = look.material();
    return !material.lit && !look.temperature && material.blend == BlendMode::alpha &&
           max_component(look.color.bounds().max) <= 1;
}

void scale_light(AovPixels& pixels, double gain) {
    const glm::vec4 scale(glm::vec3(static_cast<float>(gain)), 1);
    parallel_items(pixels.size(), [&](size_t index) { pixels[index] *= scale; });
}

/// Of the surface that a pixel mostly shows.
float main_depth(const PackedDepths& packed) {
    const glm::vec3 depths = packed.unpack();
    // On one surface the two depths span the pixel. On an edge they are those of two surfaces.
    if (depths.y < 1.1F * depths.x) return std::lerp(depths.y, depths.x, depths.z);
    return depths.z >= 0.5F ? depths.x : depths.y;
}

}  // namespace

FramePasses::FramePasses(const RenderScene& scene)
    : lit_scene_(scene), scene_(without_lights(scene)), rasterizer_(scene.size) {}

std::pair<View, double> FramePasses::next_frame(double time, double speed) const {
    const double seconds = speed / scene_.fps.per_second();
    return {
        View(scene_.camera, scene_.size, follow_until_cut(scene_.camera, time, seconds), scene_.world.ground_height()),
        seconds};
}

void FramePasses::add_layer(std::string_view layer, std::string_view suffixes, const AovPixels& pixels,
                            int first_component) {
    int component = first_component;
    for (const char suffix : suffixes) {
        channels_.push_back({fmt::format("{}.{}", layer, suffix),
                             parallel_transform(pixels, [=](const glm::vec4& pixel) { return pixel[component]; })});
        ++component;
    }
}

void FramePasses::render(const AovScene& aov, const Inputs& inputs, std::function<void(AovPixels)> use) {
    auto built = std::make_shared<const BuiltAov>(aov, inputs.simulation, inputs.time, inputs.speed);
    inputs.submit([this, built = std::move(built), use = std::move(use)] { use(built->draw(rasterizer_)); });
}

/// Shades the catchers with no effect in front of them.
void FramePasses::draw_catchers(const SplatBuilder& beauty, double time) {
    CpuGBuffer gbuffer = std::move(solids_.gbuffer);
    AovPixels pixels;
    if (gbuffer.depths.empty()) {
        pixels = parallel_generate(scene_.size.area(), [](size_t /*index*/) { return glm::vec4(0); });
    } else {
        parallel_items(scene_.size.area(), [&](size_t index) {
            const bool is_drawn = glm::unpackHalf1x16(gbuffer.static_light[index][3]) < min_value_coverage;
            if (is_drawn && !gbuffer.albedo.empty()) gbuffer.albedo[index] = {};
            if (!gbuffer.sun_light.empty()) gbuffer.sun_light[index] = {0, 0, 0, gbuffer.sun_light[index][3]};
            gbuffer.static_light[index] = {};
        });
        rasterizer_.set_gbuffer(gbuffer_ = std::move(gbuffer));
        pixels = to_aov_pixels(rasterizer_.draw({}, beauty.atlas(), beauty.dynamic_lighting()));
        scale_light(pixels, scene_.post.remaining_gain(time));
    }
    if (has(Pass::light)) add_layer("light", "RGB", pixels);
    if (has(Pass::shadow)) add_layer("shadow", "A", pixels, 3);
}

/// `emission` and `smoke` add up to the effect.
void FramePasses::draw_light_split(const Inputs& inputs) {
    RenderScene glowing = scene_;
    if (const auto& haze = lit_scene_.world.haze) glowing.world.haze = {haze->distance, Color{Vec3(0.0)}};
    for (EmitterDrawInfo& info : glowing.emitters) {
        if (is_flat_color(info.look)) info.look.color = Color{Vec3(0.0)};
    }
    render({glowing}, inputs,
           [this, beauty = inputs.beauty, gain = scene_.post.remaining_gain(inputs.time)](AovPixels emission) {
               scale_light(emission, gain);
               if (has(Pass::emission)) add_layer("emission", "RGB", emission);
               if (!has(Pass::smoke)) return;
               AovPixels smoke = rasterize_aov(*beauty, beauty->volumes(), rasterizer_);
               scale_light(smoke, gain);
               parallel_items(smoke.size(), [&](size_t index) {
                   smoke[index] = glm::max(smoke[index] - glm::vec4(glm::vec3(emission[index]), 0), 0.F);
               });
               add_layer("smoke", "RGBA", smoke);
           });
}

void FramePasses::draw_depth(const Inputs& inputs) {
    const View& view = inputs.view;
    // Relative to the target, where half floats are then finest.
    const auto encode = [&](size_t count, const Column3& positions, const Column3& /*later*/, Column3& color) {
        color.set_uniform(false);
        for (size_t row = 0; row < count; ++row)
            color.set(row, encode_signed(view.depth_of(positions.at(row)) - view.target_depth));
    };
    render(showing_values(scene_, {encode}), inputs, [this, view](const AovPixels& pixels) {
        const auto depth_at = [&](size_t index) {
            if (const std::optional<float> offset = decode_signed(pixels[index]))
                return *offset + static_cast<float>(view.target_depth - view.camera_depth);
            const float solid = solids_.depths.empty() ? sky_depth : main_depth(solids_.depths[index]);
            return solid < sky_depth ? solid - static_cast<float>(view.camera_depth) : empty_depth;
        };
        channels_.push_back({"Z", parallel_generate(pixels.size(), depth_at), true});
    });
}

void FramePasses::draw_motion(const Inputs& inputs) {
    constexpr double max_pixels = 16384;
    const View& view = inputs.view;
    const std::pair<View, double> next = next_frame(inputs.time, inputs.speed);
    for (int axis = 0; axis < 2; ++axis) {
        const auto encode = [&](size_t count, const Column3& positions, const Column3& later, Column3& color) {
            color.set_uniform(false);
            for (size_t row = 0; row < count; ++row) {
                const Vec2 motion = next.first.project(later.at(row)) - view.project(positions.at(row));
                color.set(row, encode_signed(std::clamp(motion[axis], -max_pixels, max_pixels)));
            }
        };
        render(showing_values(scene_, {encode, next.second}), inputs, [this, axis](const AovPixels& pixels) {
            const auto motion_at = [&](size_t index) {
                const float behind = solids_.motion.empty() ? 0 : solids_.motion[index][axis];
                return decode_signed(pixels[index]).value_or(behind) * (axis == 0 ? 1.F : -1.F);  // Y is up
            };
            channels_.push_back(
                {axis == 0 ? "motion.X" : "motion.Y", parallel_generate(pixels.size(), motion_at), true});
        });
    }
}

void FramePasses::draw_heat(const Inputs& inputs) {
    RenderScene hot = scene_;
    for (EmitterDrawInfo& info : hot.emitters) {
        if (!info.look.temperature) info.look.draw = Invisible{};
        make_white(info.look, {.blend = BlendMode::alpha});
    }
    render({hot, {}, show_heat}, inputs, [this](const AovPixels& pixels) { add_layer("heat", "A", pixels, 3); });
}

/// A matte for each of the scene's own emitters, and one for each effect. Three are drawn at a time, each in a colour
/// of its own, among black ones.
void FramePasses::draw_mattes(const Inputs& inputs) {
    AovScene aov{scene_};
    aov.scene.post.exposure = 0;
    const auto owner_of = [](const EmitterDrawInfo& info) {
        return info.instance.name.empty() ? info.name : info.instance.outermost();
    };
    std::vector<std::string> names;
    const auto add_name = [&](const std::string& name) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    };
    for (EmitterDrawInfo& info : aov.scene.emitters) {
        make_white(info.look, {.blend = info.look.material().blend, .depth_fade = info.look.material().depth_fade});
        if (!std::holds_alternative<Invisible>(info.look.draw) && info.look.mesh() == nullptr) add_name(owner_of(info));
    }
    std::ranges::for_each(scene_.effect_names, add_name);

    for (size_t first = 0; first < names.size(); first += 3) {
        const auto count = static_cast<int>(std::min<size_t>(names.size() - first, 3));
        const auto color_of = [&](const std::string& name) {
            Vec3 color(0.0);
            for (int channel = 0; channel < count; ++channel) color[channel] = names[first + channel] == name ? 1 : 0;
            return color;
        };
        aov.values.emitter_colors.clear();
        for (const EmitterDrawInfo& info : scene_.emitters)
            aov.values.emitter_colors.push_back(color_of(owner_of(info)));
        aov.volume_values = [&](const Volume& volume) {
            return ColorOverride{[color = color_of(volume.instance.outermost())](
                                     size_t /*count*/, const Column3& /*positions*/, const Column3& /*later*/,
                                     Column3& colors) { colors.fill(color); }};
        };
        render(aov, inputs, [this, names, first, count](AovPixels pixels) {
            parallel_items(pixels.size(), [&](size_t index) { pixels[index] = glm::min(pixels[index], 1.F); });
            for (int channel = 0; channel < count; ++channel)
                add_layer("matte_" + names[first + channel], "A", pixels, channel);
        });
    }
}

void FramePasses::submit_all(const Inputs& inputs) {
    inputs.submit([this, beauty = inputs.beauty, time = inputs.time] {
        if (has(Pass::shadow) || has(Pass::light)) draw_catchers(*beauty, time);
        if (!solids_.depths.empty()) rasterizer_.set_gbuffer(gbuffer_ = occluders_of(solids_.depths));
    });
    if (has(Pass::emission) || has(Pass::smoke)) draw_light_split(inputs);
    if (has(Pass::depth)) draw_depth(inputs);
    if (has(Pass::motion)) draw_motion(inputs);
    if (has(Pass::heat)) draw_heat(inputs);
    if (has(Pass::matte)) draw_mattes(inputs);
}

std::vector<FrameChannel> FramePasses::take_channels() {
    solids_ = {};
    gbuffer_ = {};
    rasterizer_.release_frame();
    return std::exchange(channels_, {});
}

std::vector<FrameChannel> FramePasses::draw(const Simulation& simulation, double time, double speed,
                                            const SplatBuilder& beauty, SolidLayers solids) {
    solids_ = std::move(solids);
    submit_all({simulation, time, speed, beauty.view(), &beauty, [](const std::function<void()>& step) { step(); }});
    return take_channels();
}

FramePasses::Prepared FramePasses::prepare(const Simulation& simulation, double time, double speed, const View& view) {
    Prepared prepared;
    if (needs_beauty()) {
        prepared.beauty = spare_beauty_ ? std::move(spare_beauty_) : std::make_unique<SplatBuilder>(lit_scene_);
        prepared.beauty->build(simulation, time, speed);
    }
    submit_all({simulation, time, speed, view, prepared.beauty.get(),
                [&](std::function<void()> step) { prepared.steps.push_back(std::move(step)); }});
    return prepared;
}

std::vector<FrameChannel> FramePasses::finish(Prepared prepared, SolidLayers solids) {
    solids_ = std::move(solids);
    for (std::function<void()>& step : prepared.steps) std::exchange(step, nullptr)();
    spare_beauty_ = std::move(prepared.beauty);
    return take_channels();
}

}  // namespace plume
