#include "splat/passes.h"

#include <glm/gtc/packing.hpp>

#include "splat/tile_splatter.h"

namespace plume {
namespace {

/// Renders one frame on the CPU, with opacity in the alpha.
std::vector<glm::vec4> pixels_of(Shot shot, const Simulation& simulation, double time) {
    TileSplatter splatter(shot.size);
    SplatMaker maker(std::move(shot));
    maker.capture(simulation, time);
    std::vector<glm::vec4> pixels;
    for (const HalfPixel& half : splatter.draw(maker.splats(), maker.atlas(), maker.world_light())) {
        const glm::vec4 pixel = glm::unpackHalf4x16(std::bit_cast<uint64_t>(half));
        pixels.emplace_back(glm::vec3(pixel), 1 - pixel.a);
    }
    return pixels;
}

/// Makes a look white and non-emissive, with the given material. A texture keeps only its alpha.
void whiten(Look& look, Paint paint) {
    look.color = Color{};
    look.temperature.reset();
    std::visit(
        [&](auto& style) {
            if constexpr (requires { style.paint; }) style.paint = paint;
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
Vec2 place_in(const View& view, const Vec3& point) {
    const Vec3 offset = point - view.eye;
    const double scale = view.focal_length / (view.perspective ? std::max(view.depth_of(point), view.near_depth()) : 1);
    return scale *
           Vec2(glm::dot(offset, view.right) / view.size.width, -glm::dot(offset, view.down) / view.size.height);
}

/// Returns `fallback` where the alpha is too small for half floats to hold the colour.
glm::vec3 straight(const glm::vec4& pixel, float otherwise) {
    return pixel.a > 1e-3F ? glm::vec3(pixel) / pixel.a : glm::vec3(otherwise);
}

glm::vec3 in_srgb(const glm::vec3& light) {
    return {linear_to_srgb(light.r), linear_to_srgb(light.g), linear_to_srgb(light.b)};
}

}  // namespace

SplatPasses::SplatPasses(Shot shot, double cell_seconds) : shot_(std::move(shot)), cell_seconds_(cell_seconds) {
    shot_.haze_distance = infinity;
    shot_.setting = {
        .lights = {.sun = {.intensity = 0}, .sky = {Vec3(0.0)}, .fire = 0, .smoke = shot_.setting.lights.smoke}};
}

double SplatPasses::depth_span() const {
    const View view(shot_.camera, shot_.size, 0);
    return view.height_at(view.target_depth) * std::max(shot_.size.width, shot_.size.height) / shot_.size.height;
}

/// The constructor turned all lights off, so only emission is seen.
SplatPasses::Pixels SplatPasses::glow(const Simulation& simulation, double time) const {
    return pixels_of(shot_, simulation, time);
}

/// Motion in red and green and depth in blue, each a mean weighted by visibility.
SplatPasses::Pixels SplatPasses::geometry(const Simulation& simulation, double time) const {
    Shot shot = shot_;
    shot.gain = 1;
    for (Cast& cast : shot.cast) whiten(cast.look, {.blend = Blend::alpha});
    const View view(shot.camera, shot.size, time);
    const View next_view(shot.camera, shot.size, time + cell_seconds_);
    shot.recolor = [&, span = depth_span()](const Batch& batch, const Columns& places, Columns& color) {
        // A trail's recorded points do not move.
        const double seconds = batch.block.history.empty() ? cell_seconds_ : 0;
        color.set_uniform(false);
        for (size_t row = 0; row < batch.count(); ++row) {
            const Vec3 point = places.at(row);
            const Vec2 way =
                place_in(next_view, point + batch.block.velocity.at(row) * seconds) - place_in(view, point);
            const Vec3 measures(way / motion_span, (view.depth_of(point) - view.target_depth) / span);
            color.set(row, glm::clamp(0.5 + measures, 0.0, 1.0));
        }
    };
    return pixels_of(shot, simulation, time);
}

SplatPasses::Pixels SplatPasses::lit_from(const Vec3& direction, const Simulation& simulation, double time) const {
    Shot shot = shot_;
    shot.gain = 1;
    shot.setting.lights.sun = {.direction = direction, .intensity = 1};
    shot.setting.lights.smoke.forward = 0;  // or thin back-lit smoke would exceed 1
    for (Cast& cast : shot.cast) {
        if (cast.look.paint().blend == Blend::add) cast.look.draw = Unseen{};
        whiten(cast.look, {.lit = true});
    }
    return pixels_of(shot, simulation, time);
}

/// Six-way lighting: each channel is lit along one view axis, from its positive or its negative side.
SplatPasses::Pixels SplatPasses::six_way(bool positive, const Simulation& simulation, double time) const {
    const View view(shot_.camera, shot_.size, time);
    const std::array<Vec3, 3> axes{view.right, -view.down, view.forward};
    Pixels packed(shot_.size.area());
    for (int channel = 0; channel < 3; ++channel) {
        const Pixels lit = lit_from(positive ? axes[channel] : -axes[channel], simulation, time);
        for (size_t index = 0; index < lit.size(); ++index) {
            // Thin smoke is fully lit, so texture filtering should find white beyond its edge.
            packed[index][channel] = static_cast<float>(linear_to_srgb(straight(lit[index], 1).r));
            packed[index].a = lit[index].a;
        }
    }
    if (positive) return packed;
    const Pixels glowing = glow(simulation, time);
    for (size_t index = 0; index < packed.size(); ++index) {
        const auto brightness = static_cast<float>(luminance(Vec3(glowing[index])));
        packed[index].a = brightness / (1 + brightness);
    }
    return packed;
}

Image SplatPasses::draw(Pass pass, const Simulation& simulation, double time) const {
    Pixels pixels;
    if (pass == Pass::emission) {
        pixels = glow(simulation, time);
        for (glm::vec4& pixel : pixels) pixel = {in_srgb(Vec3(pixel) / (1 + largest(Vec3(pixel)))), 1};
    } else if (pass == Pass::depth || pass == Pass::motion) {
        pixels = geometry(simulation, time);
        for (glm::vec4& pixel : pixels) {
            const glm::vec3 mean = straight(pixel, 0.5F);
            pixel = {pass == Pass::depth ? glm::vec3(mean.b) : glm::vec3(mean.r, mean.g, 0), pixel.a};
        }
    } else {
        pixels = six_way(pass == Pass::six_way_a, simulation, time);
    }

    Image image{shot_.size};
    for (const glm::vec4& pixel : pixels) {
        for (int channel = 0; channel < 4; ++channel) {
            image.rgba.push_back(static_cast<uint8_t>(std::lround(255 * std::clamp(pixel[channel], 0.F, 1.F))));
        }
    }
    return image;
}

}  // namespace plume
