#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "preview/player.h"

namespace plume::preview {

/// Runs a `Player` on its own thread and offscreen GL context, so that the UI stays responsive however long a frame
/// takes.
class Engine {
public:
    /// `on_update` is called from the player's thread. Throws MachineError if no GL context can be created.
    explicit Engine(std::function<void()> on_news);
    ~Engine();
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    /// Replaces any request that the player has not read yet.
    void order(Order order);

    /// The latest update, or nothing if there has been none since the last call.
    std::optional<News> take_news();

private:
    void work();
    void publish(News news);

    std::function<void()> on_news_;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::optional<Order> order_;
    std::optional<News> news_;
    bool is_stopping_ = false;
    std::thread thread_;
};

}  // namespace plume::preview
