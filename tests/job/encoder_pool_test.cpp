#include "job/encoder_pool.h"

#include <gmock/gmock.h>

#include <latch>
#include <numeric>
#include <set>

#include "core/errors.h"

namespace plume {
namespace {

using Write = std::function<void(const Image&, int64_t)>;

class FakeSink final : public FrameSink {
public:
    FakeSink(bool any_order, Write write) : any_order_(any_order), write_(std::move(write)) {}
    bool allows_concurrent_writes() const override { return any_order_; }
    void write(const Frame& frame, int64_t number) override { write_(frame.srgb8, number); }

private:
    bool any_order_;
    Write write_;
};

/// Submits frames whose one byte is their number. Returns how many distinct buffers were used.
size_t send(int count, std::vector<EncoderPool::Target> targets, int threads) {
    EncoderPool encoders(std::move(targets), threads);
    std::set<const Image*> images;
    for (int frame = 0; frame < count; ++frame) {
        Image& image = encoders.next_frame().srgb8;
        image.rgba = {static_cast<uint8_t>(frame)};
        images.insert(&image);
        encoders.submit(frame);
    }
    encoders.finish(count);
    return images.size();
}

std::vector<EncoderPool::Target> target(bool any_order, FrameRange frames, Write write,
                                        std::vector<EncoderPool::Target> others = {}) {
    others.push_back({std::make_unique<FakeSink>(any_order, std::move(write)), {frames}});
    return others;
}

TEST(EncoderPool, GivesEachSinkItsFramesInOrderThroughAFewBuffers) {
    std::vector<int> all;
    std::vector<int> one;
    const auto into = [](std::vector<int>& seen) {
        return [&seen](const Image& image, int64_t) {
            std::this_thread::yield();
            seen.push_back(image.rgba.at(0));
        };
    };
    EXPECT_LE(send(200, target(false, {0, 199}, into(all), target(true, {7, 7}, into(one))), 4), 4U);

    std::vector<int> want(200);
    std::iota(want.begin(), want.end(), 0);
    EXPECT_EQ(all, want);
    EXPECT_EQ(one, std::vector{7});
}

TEST(EncoderPool, WritesImagesInParallel) {
    std::latch all_inside(3);
    EXPECT_EQ(send(3, target(true, {0, 2}, [&](const Image&, int64_t) { all_inside.arrive_and_wait(); }), 3), 3U);
}

TEST(EncoderPool, RethrowsAFailureOfAnyFrame) {
    for (const int64_t failing : {0, 50, 99}) {
        int64_t last = -1;
        const auto write = [&](const Image&, int64_t frame) {
            last = frame;
            if (frame == failing) throw MachineError("the disk is full");
        };
        EXPECT_THROW(send(100, target(false, {0, 99}, write), 2), MachineError);
        EXPECT_EQ(last, failing);
    }
}

}  // namespace
}  // namespace plume
