#include "media/points/point_cache_writer.h"

#include <gmock/gmock.h>

#include <cstring>

#include "core/errors.h"
#include "support/files.h"

namespace plume {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class PointCaches : public InEmptyFolder {
protected:
    /// One point, whose 14 numbers are in the CSV's order.
    static std::string write_one_point(const char* path, std::string_view emitter,
                                       const std::array<float, 14>& numbers) {
        const std::array<uint32_t, 1> ids{4'000'000'000};
        const float* first = numbers.data();
        PointCacheWriter cache(path);
        cache.begin(1);
        cache.write({emitter,
                     ids,
                     {first, first + 1, first + 2},
                     {first + 3, first + 4, first + 5},
                     first + 6,
                     first + 7,
                     first + 8,
                     {first + 9, first + 10, first + 11},
                     first + 12,
                     first + 13});
        cache.finish();
        return contents_of(path);
    }
};

TEST_F(PointCaches, CsvHasExactFloatsAndQuotedNames) {
    EXPECT_EQ(write_one_point("p.csv", "a \"b\", c",
                              {0.1F, 1.0F / 3, -1.17549435e-38F, 16777216, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}),
              "emitter,id,x,y,z,vx,vy,vz,age,life,size,r,g,b,alpha,temperature\n"
              "\"a \"\"b\"\", c\",4000000000,0.1,0.33333334,-1.1754944e-38,16777216,5,6,7,8,9,10,11,12,13,14\n");
}

TEST_F(PointCaches, CsvEscapesSpreadsheetFormulas) {
    EXPECT_THAT(write_one_point("p.csv", "=1+1", {}), HasSubstr("\n'=1+1,4"));
    EXPECT_THAT(write_one_point("p.csv", "@a,b", {}), HasSubstr("\n\"'@a,b\",4"));
    EXPECT_THAT(write_one_point("p.csv", "a=b", {}), HasSubstr("\na=b,4"));
}

TEST_F(PointCaches, PlyHasFloatsAndSrgbBytes) {
    const std::string ply = write_one_point("p.ply", "a", {1, 2, 3, 4, 5, 6, 8, 9, 7, 0, 0.5F, 9, 0.2F, 2});
    const std::string header =
        "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
        "property float vx\nproperty float vy\nproperty float vz\nproperty float size\nproperty uchar red\n"
        "property uchar green\nproperty uchar blue\nproperty uchar alpha\nproperty float age\n"
        "property float life\nproperty uint id\nproperty uint emitter\nproperty float temperature\nend_header\n";
    std::array<float, 7> floats{};
    ASSERT_EQ(ply.size(), header.size() + sizeof floats + 24);
    EXPECT_EQ(ply.substr(0, header.size()), header);
    std::memcpy(floats.data(), ply.data() + header.size(), sizeof floats);
    EXPECT_THAT(floats, ElementsAre(1, 2, 3, 4, 5, 6, 7));
    EXPECT_THAT(std::vector<uint8_t>(ply.end() - 24, ply.end() - 20), ElementsAre(0, 188, 255, 51));
    // 8 and 9 as floats, then 4,000,000,000 and 0, then 2 as a float.
    std::array<uint32_t, 5> words{};
    std::memcpy(words.data(), &ply[ply.size() - 20], sizeof words);
    EXPECT_THAT(words, ElementsAre(0x41000000, 0x41100000, 4'000'000'000, 0, 0x40000000));
}

TEST_F(PointCaches, RejectAnImageExtension) {
    EXPECT_THAT(thrown_message<InputError>([] { return PointCacheWriter("new/p.png"); }), HasSubstr(".csv or .ply"));
    EXPECT_THAT(files_in(), IsEmpty());
}

}  // namespace
}  // namespace plume
