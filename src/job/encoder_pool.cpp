#include "job/encoder_pool.h"

#include <algorithm>
#include <future>

#include "core/stopwatch.h"

namespace plume {
namespace {

constexpr double slow_write_seconds = 0.1;

}  // namespace

size_t EncoderPool::buffer_count(size_t threads, Size frame) {
    // One for each thread, one being drawn, and one waiting so that neither side stalls on a slow frame. Large
    // frames go without those two, to save memory.
    return frame.area() < large_frame_area ? threads + 2 : std::max<size_t>(threads, 1);
}

EncoderPool::EncoderPool(std::vector<Target> targets, int threads, const JobContext& context, Size frame)
    : context_(context) {
    for (Target& target : targets) queues_.push_back({std::move(target), {}});
    try {
        for (Queue& queue : queues_) {
            const int64_t count = queue.target.sink->allows_concurrent_writes()
                                      ? std::min<int64_t>(threads, queue.target.frames.count())
                                      : 1;
            for (int64_t i = 0; i < count; ++i) threads_.emplace_back([this, &queue] { work(queue); });
        }
    } catch (...) {
        stop();
        throw;
    }
    buffers_.resize(buffer_count(threads_.size(), frame));
}

EncoderPool::~EncoderPool() {
    stop();
}

Frame& EncoderPool::next_frame() {
    std::unique_lock lock(mutex_);
    const auto first_free = [&] { return std::ranges::find(buffers_, 0, &Buffer::readers); };
    changed_.wait(lock, [&] { return failure_ || first_free() != buffers_.end(); });
    if (failure_) std::rethrow_exception(failure_);
    filling_ = &*first_free();
    return filling_->frame;
}

void EncoderPool::submit(int64_t number) {
    const std::lock_guard lock(mutex_);
    if (is_closed_) return;
    filling_->number = number;
    ++submitted_;
    for (Queue& queue : queues_) {
        if (!queue.target.frames.contains(number)) continue;
        queue.waiting.push_back(filling_);
        ++filling_->readers;
    }
    changed_.notify_all();
}

void EncoderPool::finish(int64_t total) {
    drain();
    const Stopwatch clock;
    for (Queue& queue : queues_) {
        FrameSink& sink = *queue.target.sink;
        const int64_t backlog = sink.pending_frames();
        Progress progress(context_.sink, "encoding", backlog, "frames");
        while (sink.pending_frames() > 0 && !context_.cancel.is_cancelled()) {
            sink.process_pending_frame();
            progress.set_done(backlog - sink.pending_frames());
        }
    }
    if (context_.cancel.is_cancelled()) finish_early(total);
    std::exception_ptr cancelled;  // by a stalled pipe, which is no reason to lose the other outputs
    for (Queue& queue : queues_) {
        try {
            queue.target.sink->finish();
        } catch (const Cancelled&) {
            cancelled = std::current_exception();
        }
    }
    if (cancelled) std::rethrow_exception(cancelled);
    seconds_ += clock.seconds();
}

/// Closes the sinks in parallel: each may use much of the second that is allowed for a cancellation.
void EncoderPool::finish_early(int64_t total) {
    std::vector<std::future<std::filesystem::path>> finishing;
    for (Queue& queue : queues_) {
        finishing.push_back(std::async(std::launch::async, [&queue] { return queue.target.sink->finish_partial(); }));
    }
    std::vector<std::string> parts;
    for (auto& each : finishing) {
        if (const std::filesystem::path part = each.get(); !part.empty()) parts.push_back(part);
    }
    throw cancelled_after(submitted_, total, "frame", parts);
}

void EncoderPool::work(Queue& queue) {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return stopping_ || failure_ || !queue.waiting.empty(); });
        if (stopping_ || failure_) return;
        Buffer& buffer = *queue.waiting.front();
        queue.waiting.pop_front();

        // Once cancelled, a slow encoder drops its queue rather than overrun the second allowed for stopping.
        queue.is_dropping |= context_.cancel.is_cancelled() && queue.last_seconds > slow_write_seconds;
        const bool skips = queue.is_dropping;
        lock.unlock();
        const Stopwatch clock;
        if (!skips) write(*queue.target.sink, buffer);
        lock.lock();

        queue.last_seconds = clock.seconds();
        seconds_ += queue.last_seconds;
        --buffer.readers;
        changed_.notify_all();
    }
}

void EncoderPool::write(FrameSink& sink, const Buffer& buffer) {
    try {
        sink.write(buffer.frame, buffer.number);
    } catch (const Cancelled&) {
        return;  // `finish` reports it, once it has saved the other outputs
    } catch (...) {
        const std::lock_guard lock(mutex_);
        if (!failure_) failure_ = std::current_exception();
    }
}

void EncoderPool::drain() {
    std::unique_lock lock(mutex_);
    is_closed_ = true;
    const auto is_free = [](const Buffer& buffer) { return buffer.readers == 0; };
    changed_.wait(lock, [&] { return failure_ || std::ranges::all_of(buffers_, is_free); });
    if (failure_) std::rethrow_exception(failure_);
}

void EncoderPool::stop() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

}  // namespace plume
