#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "preview/viewpoint.h"
#include "render/renderer.h"
#include "splat/view.h"

namespace plume {
struct Scene;
}

namespace plume::preview {

/// What the UI wants shown. It holds only state, with counters in place of events, so a newer request can replace one
/// that was never read.
struct Order {
    std::shared_ptr<const Scene> scene;
    int assets_edition = 0;
    std::optional<Viewpoint> view;  ///< Overrides the scene's camera.
    Size size;
    bool shows_snow = true;
    std::optional<size_t> windswept_emitter;  ///< The emitter whose air velocity the wind overlay samples.
    bool is_playing = false;
    bool repeats = true;
    /// The user is dragging something, so frames should be drafts and the clip should not wrap around.
    bool is_adjusting = false;
    /// A change asks for the exact state at `seek_frame`, or at the current frame if that is empty.
    int seek_number = 0;
    std::optional<int64_t> seek_frame;
    int64_t steps = 0;  ///< Single-frame steps forward since that seek.
    int snow_clearings = 0;  ///< Requests to clear the snow since that seek.
    /// Each increment saves the exact frame at the scene's own size, as NAME-FRAME.png under an unused name.
    int screenshots = 0;
    std::string name;
    int64_t number = 0;  ///< Incremented for each request.

    bool operator==(const Order&) const = default;
};

/// Where the player is, and what its last frame showed and cost.
struct Status {
    int64_t frame = 0;
    /// These three echo the last request that was applied.
    int64_t order_number = 0;
    int seek_number = 0;
    int64_t steps = 0;
    std::optional<double> catching_up;  ///< The simulation's time, while it is still short of the frame.
    bool is_live = false;
    bool is_exact = false;  ///< The image is at full quality, and reflects the last request.
    std::optional<View> view;
    double view_time = 0;  ///< The time of the image, which may lag the frame.
    /// (position, air velocity) on a grid across the image, at the depth of the camera's target.
    std::vector<std::pair<Vec3, Vec3>> wind;
    double scale = 1;
    uint32_t one_in = 1;

    size_t particles = 0;
    double simulate_seconds = 0;
    Renderer::Seconds draw_seconds;
    double frames_per_second = 0;
    double speed = 1;  ///< As a fraction of real time.
    std::vector<double> checkpoints;
    size_t checkpoint_bytes = 0;

    std::string error;  ///< If set, nothing more is drawn until the scene or the time changes.
};

/// What the player sends back: its status, and perhaps a new image or a message for the user.
struct News {
    Status status;
    std::optional<Image> picture;
    std::string notice;
};

/// Plays a scene in real time: draft frames while anything moves, then the exact frame once it stops. Needs a current
/// GL context. Never throws: a failure is reported in `PlayerStatus::error`.
class Player {
public:
    Player();
    ~Player();
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    void obey(Order order);

    /// Does the next short slice of simulating or drawing, if any is due.
    std::optional<News> work();
    double seconds_until_due() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace plume::preview
