#include "job/encoders.h"

#include <algorithm>
#include <future>

#include "core/stopwatch.h"
#include "job/interrupt.h"
#include "job/progress.h"

namespace plume {
namespace {

constexpr double slow_write_seconds = 0.1;

}  // namespace

Encoders::Encoders(std::vector<Outlet> outlets, int threads) {
    for (Outlet& outlet : outlets) lanes_.push_back({std::move(outlet), {}});
    try {
        for (Lane& lane : lanes_) {
            const int64_t count =
                lane.outlet.sink->takes_any_order() ? std::min<int64_t>(threads, lane.outlet.frames.count()) : 1;
            for (int64_t i = 0; i < count; ++i) threads_.emplace_back([this, &lane] { work(lane); });
        }
    } catch (...) {
        stop();
        throw;
    }
    // One for each thread, one being drawn, and one waiting so that neither side stalls on a slow frame.
    buffers_.resize(threads_.size() + 2);
}

Encoders::~Encoders() {
    stop();
}

Frame& Encoders::next_frame() {
    std::unique_lock lock(mutex_);
    const auto first_free = [&] { return std::ranges::find(buffers_, 0, &Buffer::readers); };
    changed_.wait(lock, [&] { return failure_ || first_free() != buffers_.end(); });
    if (failure_) std::rethrow_exception(failure_);
    filling_ = &*first_free();
    return filling_->frame;
}

void Encoders::submit(int64_t number) {
    const std::lock_guard lock(mutex_);
    if (is_closed_) return;
    filling_->number = number;
    ++submitted_;
    for (Lane& lane : lanes_) {
        if (!lane.outlet.frames.contains(number)) continue;
        lane.waiting.push_back(filling_);
        ++filling_->readers;
    }
    changed_.notify_all();
}

void Encoders::finish(int64_t total, bool quiet) {
    drain();
    const Stopwatch clock;
    for (Lane& lane : lanes_) {
        FrameSink& sink = *lane.outlet.sink;
        const int64_t backlog = sink.backlog();
        Progress progress("Encoding", backlog, "frames", quiet);
        while (sink.backlog() > 0 && InterruptWatch::signal() == 0) {
            sink.catch_up();
            progress.show(backlog - sink.backlog());
        }
    }
    if (InterruptWatch::signal() != 0) finish_early(total);
    for (Lane& lane : lanes_) lane.outlet.sink->finish();
    seconds_ += clock.seconds();
}

/// Closes the sinks in parallel: each may use much of the second that is allowed for a cancellation.
void Encoders::finish_early(int64_t total) {
    std::vector<std::future<std::filesystem::path>> finishing;
    for (Lane& lane : lanes_) {
        finishing.push_back(std::async(std::launch::async, [&lane] { return lane.outlet.sink->finish_early(); }));
    }
    std::vector<std::string> parts;
    for (auto& each : finishing) {
        if (const std::filesystem::path part = each.get(); !part.empty()) parts.push_back(part);
    }
    throw interruption(submitted_, total, "frame", parts);
}

void Encoders::work(Lane& lane) {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return stopping_ || failure_ || !lane.waiting.empty(); });
        if (stopping_ || failure_) return;
        Buffer& buffer = *lane.waiting.front();
        lane.waiting.pop_front();

        // Once cancelled, a slow encoder drops its queue rather than start a frame that would overrun that second.
        lane.has_given_up |= InterruptWatch::signal() != 0 && lane.last_seconds > slow_write_seconds;
        const bool skips = lane.has_given_up;
        lock.unlock();
        const Stopwatch clock;
        if (!skips) write(*lane.outlet.sink, buffer);
        lock.lock();

        lane.last_seconds = clock.seconds();
        seconds_ += lane.last_seconds;
        --buffer.readers;
        changed_.notify_all();
    }
}

void Encoders::write(FrameSink& sink, const Buffer& buffer) {
    try {
        sink.write(buffer.frame, buffer.number);
    } catch (...) {
        const std::lock_guard lock(mutex_);
        if (!failure_) failure_ = std::current_exception();
    }
}

void Encoders::drain() {
    std::unique_lock lock(mutex_);
    is_closed_ = true;
    const auto is_free = [](const Buffer& buffer) { return buffer.readers == 0; };
    changed_.wait(lock, [&] { return failure_ || std::ranges::all_of(buffers_, is_free); });
    if (failure_) std::rethrow_exception(failure_);
}

void Encoders::stop() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

}  // namespace plume
