#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "core/math/vectors.h"
#include "preview/ui/virtual_desktop.h"

namespace plume::preview {

inline constexpr Size window_size{960, 540};
inline constexpr double pixels_per_metre = 20;
/// The pixel rows between the badges and the toast.
inline constexpr int first_clear_row = 40;
inline constexpr int last_clear_row = 490;
/// In the inspector: the field of the first row that a search finds.
inline constexpr int first_match_x = 800;
inline constexpr int first_match_y = 111;

/// A scene with a green disc, two metres wide, at rest in the centre of an orthographic view.
inline std::string disc_scene(std::string_view emitter = "", std::string_view extra_fields = "") {
    return fmt::format(R"({{
  // Seen from the front.
  "duration": 60, "output": {{ "size": [960, 540], "fps": 10 }}, "post": {{ "dither": false }},{}
  "camera": {{ "position": [0, 0, 50], "target": [0, 0, 0], "ortho_height": 27 }},
  "emitters": [
    {{ "name": "disc", "bursts": [{{ "count": 1 }}], "life": 1000, "color": "#00ff00",{}
      "size":   2.0,  // metres
      "draw": {{ "texture": "disc" }} }},
  ],
}})",
                       extra_fields, emitter);
}

inline std::string replace_first(std::string text, const std::string& part, const std::string& replacement) {
    return text.replace(text.find(part), part.size(), replacement);
}

/// The centroid and size of the pixels of one pure colour, in metres from the window's centre, with Y up.
struct Blob {
    Vec2 center{0.0};
    double width = 0;  ///< The diameter of a disc of the same area.
};

inline Blob measure_blob(const Image& image, int channel) {
    Vec2 sum(0.0);
    double count = 0;
    for (size_t pixel = 0; pixel < image.size.area(); ++pixel) {
        const uint8_t* rgb = &image.rgba[4 * pixel];
        if (rgb[channel] < 188 || rgb[(channel + 1) % 3] > 8 || rgb[(channel + 2) % 3] > 8)
            continue;  // 188 is half of white
        const auto [row, column] = std::div(static_cast<int>(pixel), image.size.width);
        sum += Vec2(column + 0.5 - 0.5 * image.size.width, 0.5 * image.size.height - row - 0.5);
        ++count;
    }
    return {sum / std::max(count, 1.0) / pixels_per_metre, 2 * std::sqrt(count / M_PI) / pixels_per_metre};
}

inline bool rows_match(const Image& one, const Image& other, int first_row = first_clear_row,
                       int last_row = last_clear_row) {
    const auto start = [&](int row) { return 4L * row * one.size.width; };
    return std::equal(one.rgba.begin() + start(first_row), one.rgba.begin() + start(last_row),
                      other.rgba.begin() + start(first_row));
}

class PreviewWindow : public VirtualDesktop {
protected:
    /// Opens the scene, paused at frame 0.
    void open_scene(const std::string& text, bool shows_panels = false) {
        save("s.json", text);
        ASSERT_NO_FATAL_FAILURE(open("s.json", window_size));
        xdotool(shows_panels ? "key p Home" : "key p Home Tab");
        ASSERT_TRUE(title_becomes("s - Plume (paused)"));
    }

    void step(int frames) const { xdotool(fmt::format("key --delay 1 --repeat {} period", frames)); }
    void find(const std::string& words) const {
        xdotool("key ctrl+f");
        enter(words);
    }
    void enter(const std::string& text) const {
        xdotool(fmt::format("type '{}'", text));
        xdotool("key Return");
    }
    void click(int x, int y) const { xdotool(fmt::format("mousemove {} {} click 1", x, y)); }

    static void save_by_renaming(const std::string& text) {
        save("s.json.new", text);
        std::filesystem::rename("s.json.new", "s.json");
    }

    static Image rendered(int frame, const std::string& options = "", Size size = window_size) {
        shell_output(fmt::format("'{}' render s.json -q --frames {} -o x/frame.png {}", PLUME_PROGRAM, frame, options));
        return {size, decode_with_ffmpeg("x/frame.png", "rgba")};
    }
    bool eventually_shows(const Image& expected) const {
        return eventually([&] { return rows_match(capture_window(), expected); });
    }

    testing::AssertionResult disc_becomes(Vec2 center, double width, int channel = 1, double tolerance = 0.06) const {
        Blob blob;
        const auto matches = [&] {
            blob = measure_blob(capture_window(), channel);
            return glm::distance(blob.center, center) < tolerance && std::abs(blob.width - width) < tolerance;
        };
        if (eventually(matches)) return testing::AssertionSuccess();
        return testing::AssertionFailure()
               << "it stays at " << blob.center.x << ", " << blob.center.y << " and " << blob.width << " wide";
    }

    bool quits_cleanly() {
        return eventually([&] { return program->exit_status().has_value(); }) && program->exit_status() == 0;
    }
};

}  // namespace plume::preview
