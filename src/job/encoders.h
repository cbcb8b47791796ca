#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "media/destination.h"

namespace plume {

/// Writes frames on threads of its own while the next are drawn. A few images go round and round, so memory does
/// not grow with the clip, and drawing waits when the encoders fall behind.
class Encoders {
public:
    struct Outlet {
        std::unique_ptr<FrameSink> sink;
        FrameRange frames;  ///< Those that it takes.
    };

    /// A sink that takes frames in any order gets `threads` threads; any other gets one.
    Encoders(std::vector<Outlet> outlets, int threads);
    /// Drops the frames that are still waiting.
    ~Encoders();
    Encoders(const Encoders&) = delete;
    Encoders& operator=(const Encoders&) = delete;

    /// Waits for an image to read the next frame into. Throws what an encoder threw, as do the two `finish`es.
    Image& next_image();
    /// Hands on the image from `next_image`.
    void submit(int64_t frame);

    void finish();
    /// Writes what was submitted, and returns the files that hold unfinished videos.
    std::vector<std::filesystem::path> finish_early();

    /// Wall time spent in the sinks, summed over the threads. Call after `finish`.
    double seconds() const { return seconds_; }

private:
    struct Buffer {
        Image image;
        int64_t frame = 0;
        int readers = 0;
    };
    struct Lane {
        Outlet outlet;
        std::deque<Buffer*> waiting;
    };

    void work(Lane& lane);
    void write(FrameSink& sink, const Buffer& buffer);
    void drain();
    void stop();

    std::list<Lane> lanes_;
    std::vector<Buffer> buffers_;
    Buffer* filling_ = nullptr;

    std::mutex mutex_;
    std::condition_variable changed_;
    bool stopping_ = false;
    std::exception_ptr failure_;
    double seconds_ = 0;
    std::vector<std::thread> threads_;
};

}  // namespace plume
