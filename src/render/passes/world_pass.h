#pragma once

#include "render/passes/shadow_maps.h"
#include "render/passes/sky_pass.h"
#include "render/passes/world_samples.h"
#include "render/snow_surface.h"
#include "splat/world_light.h"

namespace plume {

/// Draws the sky, the ground, the props and the snow into the G-buffer. Each sample jitters both its position in the
/// pixel and its points on the lights, which antialiases edges and softens shadows at once.
class WorldPass {
public:
    explicit WorldPass(const Staging& staging);
    ~WorldPass();
    WorldPass(const WorldPass&) = delete;
    WorldPass& operator=(const WorldPass&) = delete;

    /// Null means no snow.
    void set_snow(const SnowCover* cover);
    /// Returns false, without drawing, if the G-buffer is up to date. A world that changes, or whose scene has a
    /// moving camera, is never supersampled.
    bool draw(const WorldLight& light, double time, WorldQuality best);

    const WorldLayers& layers() const { return layers_; }

private:
    struct Programs;
    /// All that the G-buffer depends on, besides the snow.
    struct Picture {
        View view;
        double time;
        WorldRecipe recipe;

        bool operator==(const Picture&) const = default;
    };
    /// The state that all draw calls of one pass over the geometry share.
    struct Stroke {
        const gl::Target& target;
        const gl::Uniforms& uniforms;
        gl::Blending blending;
        gl::Depth depth;
    };

    WorldRecipe recipe_for(WorldQuality best, const WorldLight& light) const;
    gl::Uniforms shared_shadows() const;
    const Programs& programs_for(const WorldRecipe& recipe);
    void draw_solids(const Stroke& stroke, const View& view, const Programs* programs) const;
    void draw_panes(const Stroke& stroke, const gl::Program& program) const;
    void add_samples(const View& view, const Programs& programs, const gl::Uniforms& uniforms) const;
    void draw_layers(const View& view, const WorldRecipe& recipe);

    World world_;  ///< Without what the matte hides.
    std::optional<Matte> matte_;
    int light_samples_;
    Geometry geometry_;
    std::optional<ShadowMaps> shadows_;
    std::optional<double> shadows_time_;
    std::optional<SnowSurface> snow_;
    std::optional<gl::Texture> ground_picture_;
    gl::Uniforms settings_;
    std::optional<SkyPass> sky_;  ///< None with a matte.
    gl::Mesh screen_ = gl::Mesh::screen();
    gl::Program depth_;
    std::optional<gl::Program> glass_;
    std::vector<Programs> programs_;  ///< Each is compiled when it is first needed.
    std::optional<WorldSamples> samples_;
    WorldLayers layers_;
    std::optional<Picture> drawn_;
};

}  // namespace plume
