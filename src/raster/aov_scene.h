#pragma once

#include "core/scratch_array.h"
#include "splat/splat_builder.h"
#include "stage/render_scene.h"

namespace plume {

class TileRasterizer;

/// A scene that has been changed so that its picture is an AOV. Flipbooks and the passes of frames both draw these.
struct AovScene {
    RenderScene scene;
    ColorOverride values;
    std::function<void(Volume&)> volume_edit;
    /// If set, it gives each volume's values, in place of `values`.
    std::function<ColorOverride(const Volume&)> volume_values;
};

/// Linear and premultiplied, with coverage in the alpha.
using AovPixels = ScratchArray<glm::vec4>;

/// Without its sky, ground, solids and haze, and with all lights off, so that only emission is seen.
RenderScene without_lights(RenderScene scene);
/// Makes a look white and non-emissive, with the given material. A texture keeps only its alpha.
void make_white(Look& look, ParticleMaterial material);
/// Draws every particle as opaque as its alpha, so that each pixel is a mean of the values weighted by visibility.
AovScene showing_values(RenderScene unlit_scene, ColorOverride values);

/// The splats and volumes of an AOV. Once built, they no longer need the simulation.
class BuiltAov {
public:
    /// `speed` is as for `SplatBuilder::build`.
    BuiltAov(const AovScene& aov, const Simulation& simulation, double time, double speed);

    /// Draws on the CPU, behind whatever G-buffer the rasterizer has.
    AovPixels draw(TileRasterizer& rasterizer) const;

private:
    SplatBuilder builder_;
    std::optional<std::vector<LitVolume>> painted_;
};

/// The same for any splats. `volumes` take the place of the builder's.
AovPixels rasterize_aov(const SplatBuilder& builder, std::span<const LitVolume> volumes, TileRasterizer& rasterizer);
AovPixels to_aov_pixels(std::span<const std::array<uint16_t, 4>> frame);

}  // namespace plume
