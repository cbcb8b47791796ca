#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "job/job_context.h"
#include "media/output/destination.h"

namespace plume {

/// Encodes frames on worker threads while the next are drawn. A fixed set of buffers is recycled, so memory does not
/// grow with the clip, and drawing blocks when the encoders fall behind.
class EncoderPool {
public:
    /// For one sink. Each thread holds a frame and its compressed copies, and more would only wait for the renderer.
    static constexpr int max_threads = 16;

    struct Target {
        std::unique_ptr<FrameSink> sink;
        FrameSet frames;  ///< The frames that go to this sink.
    };

    /// A sink that takes frames in any order gets `threads` threads; any other gets one.
    EncoderPool(std::vector<Target> targets, int threads, const JobContext& context = {}, Size frame = {});
    /// The most frames that it holds, with `threads` in all.
    static size_t buffer_count(size_t threads, Size frame);
    /// Drops the frames that are still waiting.
    ~EncoderPool();
    EncoderPool(const EncoderPool&) = delete;
    EncoderPool& operator=(const EncoderPool&) = delete;

    /// Waits for a free buffer to read the next frame into. Rethrows an encoder's exception, as does `finish`.
    Frame& next_frame();
    /// Queues the frame from `next_frame` for each sink that takes it.
    void submit(int64_t number);

    /// Completes the files. If the job is cancelled, it keeps each video as a partial one instead, and throws
    /// Cancelled, which tells how many of the `total` frames were submitted. Any thread may call it, once;
    /// frames that are submitted afterwards are dropped.
    void finish(int64_t total);

    /// Wall time spent in the sinks, summed over the threads. Call after `finish`.
    double seconds() const { return seconds_; }

private:
    struct Buffer {
        Frame frame;
        int64_t number = 0;
        int readers = 0;
    };
    struct Queue {
        Target target;
        std::deque<Buffer*> waiting;
        double last_seconds = 0;  ///< Duration of the latest write.
        bool is_dropping = false;
    };

    void work(Queue& queue);
    void write(FrameSink& sink, const Buffer& buffer);
    void drain();
    [[noreturn]] void finish_early(int64_t total);
    void stop();

    JobContext context_;
    std::list<Queue> queues_;
    std::vector<Buffer> buffers_;
    Buffer* filling_ = nullptr;
    int64_t submitted_ = 0;

    std::mutex mutex_;
    std::condition_variable changed_;
    bool is_closed_ = false;
    bool stopping_ = false;
    std::exception_ptr failure_;
    double seconds_ = 0;
    std::vector<std::thread> threads_;
};

}  // namespace plume
