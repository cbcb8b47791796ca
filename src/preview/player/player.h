#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "preview/player/display_frame.h"
#include "preview/player/orbit_camera.h"
#include "preview/player/probes.h"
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
    ProbeRequest probes;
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
    bool is_clean = false;  ///< It is exact, or all but its shadows are.
    std::optional<View> view;
    double view_time = 0;  ///< The time of the image, which may lag the frame.
    std::shared_ptr<const Probes> probes = std::make_shared<const Probes>();
    double resolution_scale = 1;
    uint32_t decimation = 1;
    double cell_scale = 1;  ///< Above 1 while volumes are simulated on coarser grids.

    size_t particles = 0;
    double simulate_seconds = 0;
    RenderTimings draw_seconds;
    double frames_per_second = 0;
    double speed = 1;  ///< As a fraction of real time.
    std::vector<double> checkpoint_times;
    size_t checkpoint_bytes = 0;
    std::vector<std::pair<int64_t, int64_t>> cached_frames;  ///< As `FrameCache::ranges`.
    size_t cache_bytes = 0;
    bool is_caching = false;  ///< Playback draws every frame, however long that takes.

    std::string error;  ///< If set, nothing more is drawn until the scene or the time changes.
};

/// What the player sends back: its status, and perhaps a new image or a message for the user.
struct PlayerUpdate {
    PlayerStatus status;
    DisplayFramePointer frame;
    std::string message;
};

/// Plays a scene in real time: draft frames while anything moves, then the exact frame once it stops. Needs a current
/// GL context. Never throws: a failure is reported in `PlayerStatus::error`.
class Player {
public:
    /// As for `RendererCache`.
    Player(RasterizerKind rasterizer, bool keeps_on_device);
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
