#include "preview/player/player_thread.h"

#include <future>
#include <utility>

#include "gl/context.h"

namespace plume::preview {

PlayerThread::PlayerThread(const PlayerDevice& device, std::function<void()> on_update)
    : on_update_(std::move(on_update)) {
    std::promise<void> promise;
    std::future<void> started = promise.get_future();
    thread_ = std::thread([this, device, started_promise = std::move(promise)]() mutable {
        std::shared_ptr<void> context;
        try {
            context = device.enter_shared_context ? device.enter_shared_context() : std::make_shared<gl::Context>();
        } catch (...) {
            return started_promise.set_exception(std::current_exception());
        }
        started_promise.set_value();
        run(device);
    });
    try {
        started.get();
    } catch (...) {
        thread_.join();
        throw;
    }
}

PlayerThread::~PlayerThread() {
    {
        const std::lock_guard lock(mutex_);
        is_stopping_ = true;
    }
    wake_condition_.notify_one();
    thread_.join();
}

void PlayerThread::request(PlayerRequest request) {
    const std::lock_guard lock(mutex_);
    request_ = std::move(request);
    wake_condition_.notify_one();
}

std::optional<PlayerUpdate> PlayerThread::poll_update() {
    const std::lock_guard lock(mutex_);
    return std::exchange(update_, std::nullopt);
}

void PlayerThread::publish(PlayerUpdate update) {
    {
        const std::lock_guard lock(mutex_);
        if (update_ && !update.frame) update.frame = std::move(update_->frame);
        if (update_ && update.message.empty()) update.message = std::move(update_->message);
        update_ = std::move(update);
    }
    on_update_();
}

void PlayerThread::run(const PlayerDevice& device) {
    Player player(device.rasterizer, device.enter_shared_context != nullptr);
    while (true) {
        std::unique_lock lock(mutex_);
        const std::chrono::duration<double> timeout(std::min(player.seconds_until_due(), 1.0));
        wake_condition_.wait_for(lock, timeout, [this] { return is_stopping_ || request_; });
        if (is_stopping_) return;
        std::optional<PlayerRequest> request = std::exchange(request_, std::nullopt);
        lock.unlock();

        if (request) player.set_request(std::move(*request));
        if (std::optional<PlayerUpdate> update = player.run_slice()) publish(std::move(*update));
    }
}

}  // namespace plume::preview
