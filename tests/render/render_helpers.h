#pragma once

/// Test helpers that render whole frames, from a scene's text through OpenGL to sRGB pixels.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "gl/context.h"
#include "render/renderer.h"
#include "scene/load.h"
#include "sim/simulation.h"
#include "support/files.h"

namespace plume {

inline const std::filesystem::path render_test_dir = PLUME_SOURCE_DIR "/tests/render";
inline constexpr std::array rasterizers{RasterizerKind::cpu, RasterizerKind::gl, RasterizerKind::gl33};

inline Scene parse_scene(const std::string& text) {
    return load_scene({"test.json", text}).scene;
}

/// An orthographic view, 64 pixels square and 64 metres wide, without dither.
inline Scene ortho_scene(const std::string& members, const std::string& eye = "[0, 0, 100]") {
    Scene scene = parse_scene(fmt::format(
        R"({{"output": {{"size": [64, 64]}}, "camera": {{"position": {}, "target": [0, 0, 0], "ortho_height": 64}}, {}}})",
        eye, members));
    scene.post.dither = false;
    return scene;
}

inline Scene top_down_scene(const std::string& members) {
    return ortho_scene(members, "[0, 100, 0]");
}

inline Scene all_features_scene() {
    return load_scene(find_scene(render_test_dir / "everything.json")).scene;
}

inline std::string one_particle(const std::string& members) {
    return R"({"bursts": [{"count": 1}], )" + members + "}";
}

/// Red and green above blue and white.
inline ImageFile quadrant_image() {
    const std::array<glm::vec4, 4> colors{{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}};
    auto image = std::make_shared<LinearImage>(LinearImage{{64, 64}});
    for (int index = 0; index < 64 * 64; ++index) image->pixels.push_back(colors[index / 2048 * 2 + index % 64 / 32]);
    return {"quarters.png", image};
}

/// Renders `count` frames from `first` on, and returns the last.
inline Image render(const Scene& scene, RasterizerKind rasterizer = RasterizerKind::cpu, int64_t first = 0,
                    int64_t count = 1) {
    const gl::Context context;
    Renderer renderer(to_render_scene(scene), rasterizer);
    Simulation simulation(to_simulation_setup(scene));
    Image image;
    for (int64_t frame = first; frame < first + count; ++frame) {
        simulation.advance_to(scene.output.fps.time_of(frame));
        renderer.capture(simulation, frame);
        renderer.draw();
        renderer.read(image);
    }
    return image;
}

inline Vec3 levels_at(const Image& image, int x, int y) {
    const uint8_t* pixel = &image.rgba.at(4 * static_cast<size_t>(y * image.size.width + x));
    return {pixel[0], pixel[1], pixel[2]};
}

inline double red_at(const Image& image, int x, int y) {
    return srgb_to_linear(levels_at(image, x, y).r / 255);
}

inline double total_red(const Image& image) {
    double sum = 0;
    for (size_t index = 0; index < image.rgba.size(); index += 4) sum += srgb_to_linear(image.rgba[index] / 255.0);
    return sum;
}

inline double rms_difference(const Image& first, const Image& second) {
    double sum = 0;
    for (size_t index = 0; index < first.rgba.size(); ++index)
        sum += std::pow(first.rgba[index] - second.rgba.at(index), 2);
    return std::sqrt(sum / (3.0 * static_cast<double>(first.size.area())));
}

}  // namespace plume
