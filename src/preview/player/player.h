#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "preview/player/orbit_camera.h"
#include "render/renderer.h"
#include "stage/view.h"

namespace plume {
struct Scene;
}

namespace plume::preview {

/// What the UI wants shown. It holds only state, with counters in place of events, so a newer request can replace one
/// that was never read.
struct PlayerRequest {
    std::shared_ptr<const Scene> scene;
    int assets_version = 0;
    std::optional<OrbitCamera> orbit_camera;  ///< Overrides the scene's camera.
    Size size;
    bool shows_snow = true;
    std::optional<size_t> wind_probe_emitter;  ///< The emitter whose air velocity the wind overlay samples.
    bool is_playing = false;
    bool repeats = true;
    /// The user is dragging something, so frames should be drafts and the clip should not wrap around.
    bool is_interacting = false;
    /// A change asks for the exact state at `seek_frame`, or at the current frame if that is empty.
    int seek_number = 0;
    std::optional<int64_t> seek_frame;
    int64_t steps = 0;         ///< Single-frame steps forward since that seek.
    int snow_clear_count = 0;  ///< Requests to clear the snow since that seek.
    /// Each increment saves the exact frame at the scene's own size, as NAME-FRAME.png under an unused name.
    int screenshot_count = 0;
    std::string scene_name;
    int64_t sequence_number = 0;  ///< Incremented for each request.

    bool operator==(const PlayerRequest&) const = default;
};

/// Where the player is, and what its last frame showed and cost.
struct PlayerStatus {
    int64_t frame = 0;
    /// These three echo the last request that was applied.
    int64_t request_number = 0;
    int seek_number = 0;
    int64_t steps = 0;
    std::optional<double> catch_up_time;  ///< The simulation's time, while it is still short of the frame.
    bool is_live = false;
    bool is_exact = false;  ///< The image is at full quality, and reflects the last request.
    std::optional<View> view;
    double view_time = 0;  ///< The time of the image, which may lag the frame.
    /// (position, air velocity) on a grid across the image, at the depth of the camera's target.
    std::vector<std::pair<Vec3, Vec3>> wind_samples;
    double resolution_scale = 1;
    uint32_t decimation = 1;

    size_t particles = 0;
    double simulate_seconds = 0;
    RenderTimings draw_seconds;
    double frames_per_second = 0;
    double speed = 1;  ///< As a fraction of real time.
    std::vector<double> checkpoint_times;
    size_t checkpoint_bytes = 0;

    std::string error;  ///< If set, nothing more is drawn until the scene or the time changes.
};

/// What the player sends back: its status, and perhaps a new image or a message for the user.
struct PlayerUpdate {
    PlayerStatus status;
    std::optional<Image> image;
    std::string message;
};

/// Plays a scene in real time: draft frames while anything moves, then the exact frame once it stops. Needs a current
/// GL context. Never throws: a failure is reported in `PlayerStatus::error`.
class Player {
public:
    Player();
    ~Player();
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    void set_request(PlayerRequest request);

    /// Does the next short slice of simulating or drawing, if any is due.
    std::optional<PlayerUpdate> run_slice();
    double seconds_until_due() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace plume::preview
