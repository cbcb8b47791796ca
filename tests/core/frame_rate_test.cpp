#include "core/frame_rate.h"

#include <gtest/gtest.h>

namespace plume {
namespace {

TEST(FrameRate, ReadsNumbersAndFractions) {
    const std::pair<const char*, const char*> spellings[] = {
        {"30", "30"},     {"29.97", "30000/1001"}, {"23.976", "24000/1001"},     {"59.94", "60000/1001"},
        {"12.5", "25/2"}, {"60/2", "30"},          {"30000/1001", "30000/1001"}, {"23.98", "24000/1001"}};
    for (const auto& [text, fraction] : spellings) EXPECT_EQ(FrameRate::parse(text).value().to_string(), fraction);
    for (const char* text : {"", "0", "-30", "nan", "inf", "1001", "30/0", "30/", "/2", "30fps", "1/2/3", "1/1000"}) {
        EXPECT_FALSE(FrameRate::parse(text)) << text;
    }
}

TEST(FrameRate, CountsFramesInExactArithmetic) {
    EXPECT_EQ((FrameRate{30, 1}.frames_in(2.05)), 62);  // in doubles, 2.05 × 30 is just below 61.5
    EXPECT_EQ((FrameRate{30, 1}.frames_in(0.016)), 0);
    EXPECT_EQ((FrameRate{30000, 1001}.frames_in(1e6)), 29'970'030);
    EXPECT_EQ((FrameRate{30000, 1001}.time_of(30'000'000)), 1'001'000);
}

}  // namespace
}  // namespace plume
