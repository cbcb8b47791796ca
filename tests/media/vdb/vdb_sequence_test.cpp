#include "media/vdb/vdb_sequence.h"

#include <gmock/gmock.h>

#include <random>

#include "core/errors.h"
#include "geometry/volume/volume_sequence.h"
#include "support/vdb_files.h"

namespace plume {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class VdbReading : public WithVdbFiles {
protected:
    std::shared_ptr<const VolumeSequence> open(const char* path) { return open_vdb_sequence(path, report = {}); }
    Volume load(const char* path, const GridOptions& options = {}) { return open(path)->load(0, options); }
    std::vector<std::string> warnings_of(const char* path) { return open(path)->summary({}).warnings; }
    std::string error_of(const char* path, const GridOptions& options = {}) {
        return thrown_message<InputError>([&] { open(path)->summary(options); });
    }

    static float at(const Volume& volume, const Vec3& point, int channel = VolumeChannel::density) {
        return volume.voxels->sample(glm::inverse(volume.voxel_to_world) * glm::dvec4(point, 1), channel);
    }

    ImportReport report;
};

TEST_F(VdbReading, PutsEachVoxelWhereItsTransformSays) {
    run_openvdb(R"(
x, y, z = np.indices((20, 3, 11))
g = grid("density", 1 + x + 100 * y + 1000 * z, at=(-13, -1, 5))
g.transform = vdb.createLinearTransform([[0, 0.5, 0, 0], [2, 0, 0, 0], [1, 0, 3, 0], [10, 20, 30, 1]])
vdb.write("a.vdb", grids=[g]))");
    const Volume volume = load("a.vdb");
    EXPECT_FALSE(volume.has_fire());
    for (const Vec3& offset : {Vec3(0, 0, 0), Vec3(19, 2, 10), Vec3(7, 1, 3)}) {
        const Vec3 index = offset + Vec3(-13, -1, 5);
        const Vec3 point(10 + 2 * index.y + index.z, 20 + 0.5 * index.x, 30 + 3 * index.z);
        EXPECT_NEAR(at(volume, point), 1 + offset.x + 100 * offset.y + 1000 * offset.z, 0.01);
    }
    const Bounds bounds = open("a.vdb")->summary({}).bounds;
    EXPECT_EQ(Vec2(bounds.min.y, bounds.max.y), Vec2(20 - 6.75, 20 + 3.25));
}

TEST_F(VdbReading, TakesHalfFloatsAndTilesAndLeavesInactiveVoxelsEmpty) {
    run_openvdb(R"(
g = vdb.FloatGrid(7.0)
g.fill((0, 0, 0), (127, 127, 131), 0.25)
g.getAccessor().setValueOff((1, 1, 130), 9.0)
g.saveFloatAsHalf = True
g.name = "cloud"
vdb.write("a.vdb", grids=[g]))");
    const Volume volume = load("a.vdb");
    EXPECT_EQ(volume.voxels->brick_count(), 16 * 16 * 17);
    EXPECT_THAT((std::array{at(volume, {64, 64, 64}), at(volume, {2, 1, 130}), at(volume, {1, 1, 130}),
                            at(volume, {2, 1, 133})}),
                ElementsAre(0.25, 0.25, 0, 0));
}

TEST_F(VdbReading, ResamplesGridsOntoTheFinestAndAddsThoseOfOneName) {
    run_openvdb(R"(
ramp = 1000 + 100 * np.indices((6, 6, 6))[0]
vdb.write("a.vdb", grids=[grid("Density", cube(2, 8), voxel=0.5), grid("density", cube(3), at=(40, 0, 0)),
                          grid("temperature", ramp), grid("vel", cube([1, -2, 3]), voxel=2),
                          grid("Cd", cube([0.5, 0.25, 1], 8), voxel=0.5)]))");
    const Volume volume = load("a.vdb");
    EXPECT_EQ(glm::length(volume.voxel_to_world[0]), 0.5);
    EXPECT_EQ(at(volume, {1.5, 1, 1}), 2);
    EXPECT_EQ(at(volume, {41.5, 1, 1}), 3);
    EXPECT_EQ(at(volume, {1.5, 1, 1}, VolumeChannel::temperature), 1150);
    EXPECT_EQ(at(volume, {1.5, 1, 1}, VolumeChannel::green), 0.25);
    EXPECT_EQ(volume.velocity->sample(glm::inverse(volume.velocity_to_world) * glm::dvec4(5, 5, 5, 1), 1), -2);
}

TEST_F(VdbReading, WarnsOfLevelSetsAndOfValuesThatAreNoDensity) {
    run_openvdb(R"(
vdb.write("ball.vdb", grids=[vdb.createLevelSetSphere(30.0)])
g = grid("density", cube(1))
for x, value in enumerate([float("nan"), float("inf"), -1.0]):
    g.getAccessor().setValueOn((x, 0, 0), value)
vdb.write("odd.vdb", grids=[g])
vdb.write("none.vdb", grids=[]))");
    EXPECT_THAT(warnings_of("ball.vdb"), ElementsAre(HasSubstr("is a level set")));
    const Volume ball = load("ball.vdb");
    EXPECT_THAT((std::array{at(ball, {0, 0, 0}), at(ball, {29, 0, 0}), at(ball, {30, 0, 0}), at(ball, {31, 0, 0})}),
                ElementsAre(1, 1, 0.5, 0));
    EXPECT_THAT(warnings_of("odd.vdb"), ElementsAre(HasSubstr("not finite"), HasSubstr("negative")));
    for (int x = 0; x < 4; ++x) EXPECT_EQ(at(load("odd.vdb"), {x, 0, 0}), x == 3 ? 1 : 0);
    EXPECT_THAT(warnings_of("none.vdb"), ElementsAre(HasSubstr("holds no smoke")));
}

TEST_F(VdbReading, ScalesOtherProgramsFireByTheWholeSequence) {
    run_openvdb(R"(
for number, flame in [(1, 4), (2, 1)]:
    vdb.write(f"f{number}.vdb", grids=[grid("flames", cube(flame)), grid("temperature", cube(2))])
vdb.write("warm.vdb", grids=[grid("density", cube(1)), grid("temperature", cube(2))]))");
    const auto fire = open("f%d.vdb");
    EXPECT_EQ(at(fire->load(1, {}), Vec3(1.0), VolumeChannel::flame), 1);
    EXPECT_EQ(at(fire->load(1, {}), Vec3(1.0), VolumeChannel::temperature), 1600);
    EXPECT_EQ(at(fire->load(2, {}), Vec3(1.0), VolumeChannel::flame), 0.25);
    EXPECT_EQ(at(fire->load(2, {.temperature_scale = 600}), Vec3(1.0), VolumeChannel::temperature), 1200);

    EXPECT_FALSE(load("warm.vdb").has_fire());
    EXPECT_THAT(warnings_of("warm.vdb"), ElementsAre(HasSubstr("set `temperature_scale` to about 800")));
    EXPECT_THAT(open("warm.vdb")->summary({.temperature_scale = 0}).warnings.size(), 0);
}

TEST_F(VdbReading, NamesTheCauseWhenGridsCannotBeUsed) {
    run_openvdb(R"(
vdb.write("two.vdb", grids=[grid("a", cube(1)), grid("b", cube(2)), grid("up", cube([0, 1, 0]))])
g = grid("density", cube(1))
g.transform = vdb.createFrustumTransform((0, 0, 0), (9, 9, 9), 0.5, 2.0)
vdb.write("frustum.vdb", grids=[g])
g = grid("density", cube(1))
g.getAccessor().setValueOn((2000000000, -2000000000, 0), 1.0)
vdb.write("apart.vdb", grids=[g])
g.fill((0, 0, 0), (16383, 16383, 16383), 1.0)
vdb.write("huge.vdb", grids=[g])
g = grid("temperature", cube(900))
g.fill((0, 0, 0), (4095, 4095, 4095), 900.0)
vdb.write("hot.vdb", grids=[grid("density", cube(1)), g]))");
    EXPECT_THAT(error_of("two.vdb"), AllOf(HasSubstr(R"("a", "b" and "up")"), HasSubstr("`grids.density`")));
    EXPECT_EQ(at(load("two.vdb", {{.density = "b"}}), Vec3(1.0)), 2);
    EXPECT_THAT(error_of("two.vdb", {{.density = "c"}}), HasSubstr(R"(no grid "c")"));
    EXPECT_THAT(error_of("two.vdb", {{.density = "up"}}), HasSubstr("of the type vec3s"));
    EXPECT_THAT(error_of("frustum.vdb"), HasSubstr("frustum"));
    EXPECT_THAT(error_of("apart.vdb"), HasSubstr("spread over 2000000001 x"));
    EXPECT_THAT(error_of("huge.vdb"), HasSubstr("4.4e+12 voxels need"));
    EXPECT_THAT(error_of("hot.vdb"), HasSubstr("6.87e+10 voxels, and the limit is"));
}

TEST_F(VdbReading, SurvivesDamagedFiles) {
    run_openvdb(R"(vdb.write("a.vdb", grids=[grid("density", np.random.default_rng(1).random((9, 9, 9)))]))");
    const std::string bytes = contents_of("a.vdb");
    for (const size_t size : {size_t{8}, size_t{70}, bytes.size() / 2, bytes.size() - 1}) {
        save("b.vdb", bytes.substr(0, size));
        EXPECT_THAT(error_of("b.vdb"), StartsWith("cannot read b.vdb: it ends too early")) << size;
    }
    save("b.vdb", "{}");
    EXPECT_THAT(error_of("b.vdb"), HasSubstr("not an OpenVDB file"));
    EXPECT_THAT(error_of("."), HasSubstr("is a folder"));
    EXPECT_THAT(error_of("c.vdb"), HasSubstr("No such file"));

    // The format has no checksum, so some damage only changes values.
    std::mt19937 random(1);
    int refused = 0;
    for (int trial = 0; trial < 30; ++trial) {
        std::string damaged = bytes;
        const size_t place = trial % 2 == 0 ? 57 + random() % 600 : bytes.size() - 8 - random() % 4000;
        save("b.vdb", damaged.replace(place, 8, "\xff\xff\xff\x7f\xff\xff\xff\xff"));
        refused += error_of("b.vdb").starts_with("cannot read b.vdb: ") ? 1 : 0;
    }
    EXPECT_GT(refused, 5);
}

TEST_F(VdbReading, FindsASequenceAndItsFaults) {
    run_openvdb(R"(
for number in range(1001, 1004):
    vdb.write(f"s.{number}.vdb", grids=[grid("density", cube(number), at=(number, 0, 0))]))");
    const auto sequence = open("s.####.vdb");
    EXPECT_THAT(report.referenced_files, ElementsAre("s.1001.vdb", "s.1002.vdb", "s.1003.vdb"));
    EXPECT_THAT(sequence->summary({}).warnings, IsEmpty());
    EXPECT_EQ(sequence->summary({}).bounds.size(), Vec3(6, 4, 4));
    const std::weak_ptr<const SparseGrid> earlier = sequence->load(1002, {}).voxels;
    EXPECT_EQ(sequence->load(1002, {}).voxels, earlier.lock());
    EXPECT_EQ(at(sequence->load(1003, {}), {1004, 1, 1}), 1003);
    EXPECT_TRUE(earlier.expired());

    save("s.1004.vdb", "");
    EXPECT_EQ(error_of("s.%04d.vdb"), "cannot read s.1004.vdb: it is empty");
    save("s.1006.vdb", "");
    save("s.1010.vdb", "");
    EXPECT_THAT(error_of("s.%04d.vdb"), HasSubstr("from 1001 to 1010, but lack 1005 and 1007 to 1009"));
    EXPECT_THAT(error_of("t.%04d.vdb"), HasSubstr("such as t.0001.vdb"));
}

}  // namespace
}  // namespace plume
