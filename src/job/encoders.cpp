#include "job/encoders.h"

#include <algorithm>

#include "core/stopwatch.h"

namespace plume {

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

Image& Encoders::next_image() {
    std::unique_lock lock(mutex_);
    const auto first_free = [&] { return std::ranges::find(buffers_, 0, &Buffer::readers); };
    changed_.wait(lock, [&] { return failure_ || first_free() != buffers_.end(); });
    if (failure_) std::rethrow_exception(failure_);
    filling_ = &*first_free();
    return filling_->image;
}

void Encoders::submit(int64_t frame) {
    const std::lock_guard lock(mutex_);
    filling_->frame = frame;
    for (Lane& lane : lanes_) {
        if (!lane.outlet.frames.contains(frame)) continue;
        lane.waiting.push_back(filling_);
        ++filling_->readers;
    }
    changed_.notify_all();
}

void Encoders::finish() {
    drain();
    const Stopwatch clock;
    for (Lane& lane : lanes_) lane.outlet.sink->finish();
    seconds_ += clock.seconds();
}

std::vector<std::filesystem::path> Encoders::finish_early() {
    drain();
    std::vector<std::filesystem::path> parts;
    for (Lane& lane : lanes_) {
        if (std::filesystem::path part = lane.outlet.sink->finish_early(); !part.empty()) parts.push_back(part);
    }
    return parts;
}

void Encoders::work(Lane& lane) {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return stopping_ || failure_ || !lane.waiting.empty(); });
        if (stopping_ || failure_) return;
        Buffer& buffer = *lane.waiting.front();
        lane.waiting.pop_front();

        lock.unlock();
        write(*lane.outlet.sink, buffer);
        lock.lock();

        --buffer.readers;
        changed_.notify_all();
    }
}

void Encoders::write(FrameSink& sink, const Buffer& buffer) {
    try {
        const Stopwatch clock;
        sink.write(buffer.image, buffer.frame);
        const std::lock_guard lock(mutex_);
        seconds_ += clock.seconds();
    } catch (...) {
        const std::lock_guard lock(mutex_);
        if (!failure_) failure_ = std::current_exception();
    }
}

void Encoders::drain() {
    std::unique_lock lock(mutex_);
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
