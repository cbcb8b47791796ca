#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "preview/player/player.h"

namespace plume::preview {

/// How the player draws.
struct PlayerDevice {
    RasterizerKind rasterizer = RasterizerKind::automatic;
    /// Makes a context current that shares its textures with the window's, until the result is destroyed. Frames then
    /// stay on the device. If it is empty, the player makes an offscreen context, and sends pixels.
    std::function<std::shared_ptr<void>()> enter_shared_context;
};

/// Runs a `Player` on its own thread and GL context, so that the UI stays responsive however long a frame
/// takes.
class PlayerThread {
public:
    /// `on_update` is called from the player's thread. Throws MachineError if no GL context can be created.
    PlayerThread(const PlayerDevice& device, std::function<void()> on_update);
    ~PlayerThread();
    PlayerThread(const PlayerThread&) = delete;
    PlayerThread& operator=(const PlayerThread&) = delete;

    /// Replaces any request that the player has not read yet.
    void request(PlayerRequest request);

    /// The latest update, or nothing if there has been none since the last call.
    std::optional<PlayerUpdate> poll_update();

private:
    void run(const PlayerDevice& device);
    void publish(PlayerUpdate update);

    std::function<void()> on_update_;
    std::mutex mutex_;
    std::condition_variable wake_condition_;
    std::optional<PlayerRequest> request_;
    std::optional<PlayerUpdate> update_;
    bool is_stopping_ = false;
    std::thread thread_;
};

}  // namespace plume::preview
