#include "media/vdb/vdb_writer.h"

#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>

#include "geometry/volume/volume_sequence.h"
#include "media/output/atomic_file.h"
#include "media/vdb/vdb_sequence.h"
#include "support/vdb_files.h"

namespace plume {
namespace {

class VdbWriting : public WithVdbFiles {
protected:
    /// One brick, from `corner`, with these values in its channels.
    static Volume block(const Vec3& corner, double voxel_size, const std::vector<float>& values) {
        auto grid = std::make_shared<SparseGrid>(glm::ivec3(brick_side), std::ssize(values));
        grid->find_or_add(glm::ivec3(0));
        for (int channel = 0; channel < grid->channels(); ++channel) grid->brick(0, channel).fill(values[channel]);
        return {grid, glm::scale(glm::translate(glm::dmat4(1.0), corner + 0.5 * voxel_size), Vec3(voxel_size))};
    }

    std::string write(const std::vector<Volume>& volumes) {
        AtomicFile file("a.vdb");
        writer.write(volumes, file);
        file.commit();
        return contents_of("a.vdb");
    }

    static std::string print_with_openvdb(const std::string& expression) {
        return run_openvdb(R"(
grids = {g.name: g for g in vdb.readAll("a.vdb")[0]}
def at(name, *point):
    return grids[name].getAccessor().getValue(grids[name].transform.worldToIndexCellCentered(point))
def mass(name):
    return sum(v.value * v.count for v in grids[name].citerOnValues()) * grids[name].transform.voxelVolume()
print()" + expression + ")");
    }

    VdbWriter writer;
};

TEST_F(VdbWriting, GivesGridsInWorldSpace) {
    Volume volume = block({10, -20, 30}, 0.5, {3, 1500, 0.25});
    auto voxels = std::make_shared<SparseGrid>(*volume.voxels);
    voxels->brick(0, VolumeChannel::density)[Brick::offset_of({1, 2, 3})] = 0;
    volume.voxels = voxels;
    volume.material.density_scale = 2;
    const Volume wind = block({10, -20, 30}, 1, {1, -2, 3});
    volume.velocity = wind.voxels;
    volume.velocity_to_world = wind.voxel_to_world;
    write({volume});
    EXPECT_EQ(
        print_with_openvdb(R"(sorted(grids), grids["density"].activeVoxelCount(), grids["density"].gridClass,
        at("density", 10.1, -19.9, 30.1), at("density", 10.75, -18.75, 31.75), at("density", 9.9, -19.9, 30.1),
        at("temperature", 13.9, -17, 31), at("flame", 11, -17, 31), at("velocity", 17.9, -17, 31))"),
        "['density', 'flame', 'temperature', 'velocity'] 511 fog volume 6.0 0.0 0.0 1500.0 0.25 (1.0, -2.0, 3.0)\n");
}

TEST_F(VdbWriting, GivesEqualBytesForEqualVolumesAndAnotherUuidForOthers) {
    const std::string bytes = write({block(Vec3(0.0), 1, {1})});
    EXPECT_TRUE(write({block(Vec3(0.0), 1, {1})}) == bytes);
    EXPECT_NE(write({block(Vec3(0.0), 1, {2})}).substr(0, 57), bytes.substr(0, 57));
}

TEST_F(VdbWriting, IsReadBackWithItsMaterialAndColour) {
    Volume volume = block(Vec3(1.0), 0.25, {3, 1500, 0.25, 0.1F, 0.2F, 0.3F});
    volume.material = {.albedo = {0.1F, 0.2F, 0.7F}, .sheet_width = 0.11F, .sheet_density = 33.3F};
    volume.material.glow = flame_palette(Color{{0.1, 0.3, 1}});
    write({volume});
    ImportReport report;
    const Volume again = open_vdb_sequence("a.vdb", report)->load(0, {});
    EXPECT_EQ(again.voxel_to_world, volume.voxel_to_world);
    ASSERT_TRUE(again.has_color());
    for (int channel = 0; channel < 6; ++channel)
        EXPECT_EQ(again.voxels->brick(0, channel), volume.voxels->brick(0, channel));
    EXPECT_EQ(again.material.albedo, volume.material.albedo);
    EXPECT_EQ(again.material.sheet_width, volume.material.sheet_width);
    EXPECT_EQ(again.material.sheet_density, volume.material.sheet_density);
    EXPECT_EQ(again.material.glow, volume.material.glow);
}

TEST_F(VdbWriting, MergesBoxesAndKeepsTheirSmokeAndColours) {
    Volume fine = block(Vec3(0.0), 0.5, {2, 900, 0.5});
    Volume coarse = block({20, 0, 0}, 1, {4});
    fine.material.albedo = {1, 0, 0};
    coarse.material.albedo = {0, 0.5, 0};
    write({coarse, fine});
    // 4³ m³ at 2, and 8³ m³ at 4.
    EXPECT_EQ(print_with_openvdb(R"(grids["density"].transform.voxelSize()[0], round(mass("density")),
        at("temperature", 2.1, 2.1, 2.1), at("color", 2.1, 2.1, 2.1), at("color", 24.1, 4.1, 4.1))"),
              "0.5 2176 900.0 (1.0, 0.0, 0.0) (0.0, 0.5, 0.0)\n");

    write({block(Vec3(0.0), 0.001, {1}), block({900, 0, 0}, 10, {1})});
    EXPECT_EQ(print_with_openvdb(R"(round(mass("density") / 80 ** 3, 1))"), "1.0\n");
}

}  // namespace
}  // namespace plume
