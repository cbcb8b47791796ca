#include <numbers>

#include "geometry/volume/volume.h"
#include "job/analysis/visibility.h"
#include "job/render/scene_clip.h"
#include "job/simulate/simulate_job.h"
#include "support/scenes.h"
#include "support/vdb_files.h"

namespace plume {
namespace {

class VolumeFiles : public WithVdbFiles {
protected:
    /// Files 1 to 3, each a cube of 4 voxels whose density is its number.
    static void save_sequence() {
        run_openvdb(R"(
for n in (1, 2, 3):
    vdb.write(f"s{n}.vdb", grids=[grid("density", cube(n)), grid("velocity", cube([1, 0, 0]))]))");
    }

    static std::string scene_with_prop(const std::string& members) {
        return R"({"duration": 0.3, "output": {"fps": 10}, "camera": {"position": [0, 0, 20], "target": [0, 0, 0]},
                   "world": {"props": [{"type": "volume", )" +
               members + "}]}}";
    }

    static std::vector<float> densities_at(const Scene& scene, const std::vector<double>& times) {
        const World world = to_render_scene(scene).world;
        std::vector<float> densities;
        for (const double time : times) densities.push_back(world.volumes_at(time).at(0).voxels->at({1, 1, 1}, 0));
        return densities;
    }
};

TEST_F(VolumeFiles, APropIsScaledRotatedAndMovedAndIsNoSolid) {
    save_sequence();
    const Scene scene = load_text(scene_with_prop(R"("file": "s1.vdb", "scale": [2, 1, 1], "rotation": [0, 0, 90],
        "position": [0, 0, 5], "motion": {"offset": [7, 0, 0]}, "density": 3, "color": [0, 1, 0])"),
                                  {"output.transparent=true", "output.solids=hidden"})
                            .scene;
    const World world = to_render_scene(scene).world;
    EXPECT_THAT(world.props, IsEmpty());
    const Volume volume = world.volumes_at(0).at(0);
    EXPECT_LT(glm::distance(Vec3(volume.voxel_to_world * glm::dvec4(1, 1, 1, 1)), Vec3(6, 2, 6)), 1e-6);
    EXPECT_NEAR(volume.velocity->at({1, 1, 1}, 1), 2, 1e-6);
    EXPECT_EQ(volume.material.density_scale, 3);
    EXPECT_EQ(volume.material.albedo, glm::vec3(0, 1, 0));
}

TEST_F(VolumeFiles, ASequenceFollowsTheScenesTime) {
    save_sequence();
    const auto scene_with = [](const std::string& members) {
        return load_text(scene_with_prop(R"("file": "s%d.vdb")" + members));
    };
    const std::vector<double> times{-0.1, 0, 0.1, 0.2, 0.3};
    EXPECT_THAT(scene_with("").warnings, IsEmpty());
    EXPECT_THAT(densities_at(scene_with("").scene, times), ElementsAre(1, 1, 2, 3, 3));
    EXPECT_THAT(densities_at(scene_with(R"(, "repeat": true)").scene, times), ElementsAre(3, 1, 2, 3, 1));
    EXPECT_THAT(densities_at(scene_with(R"(, "fps": 5)").scene, times), ElementsAre(1, 1, 1, 2, 2));
    const LoadedScene late = scene_with(R"(, "first_frame": 2)");
    EXPECT_THAT(densities_at(late.scene, times), ElementsAre(1, 2, 3, 3, 3));
    EXPECT_THAT(late.warnings, ElementsAre(HasSubstr("has the files 1 to 3, and the clip needs 2 to 4")));
    EXPECT_THAT(load_text(scene_with_prop(R"("file": "s%d.vdb", "fps": 5)"), {"output.loop=true"}).warnings,
                testing::Contains(HasSubstr("jumps as the loop starts again")));
}

TEST_F(VolumeFiles, AreAssets) {
    save_sequence();
    const std::string text = scene_with_prop(R"("file": "s%d.vdb")");
    const auto digests = [&] {
        const LoadedScene loaded = load_text(text);
        JobOptions options;
        options.asset_sources = loaded.asset_sources;
        const ClipInfo clip = clip_of(loaded.scene, options);
        return clip.digest + clip.asset_digest;
    };
    const std::string before = digests();
    save("s3.vdb", contents_of("s2.vdb"));
    EXPECT_NE(digests(), before);

    const LoadedScene loaded = load_text(text);
    SimulateJob job{{}, 0, "s2.vdb"};
    job.inputs = loaded.files;
    EXPECT_THAT(thrown_message<InputError>([&] { run(job, loaded.scene); }), HasSubstr("an output would replace it"));

    save("s2.vdb", contents_of("s2.vdb").substr(0, 999));
    EXPECT_THAT(only_error_in(text),
                AllOf(StartsWith("s.json:2:"), HasSubstr("world.props[0].file: cannot read s2.vdb")));
}

TEST_F(VolumeFiles, CheckSaysWhereAnUnseenVolumeIs) {
    save_sequence();
    const auto warnings_with = [](const std::string& members) {
        const SceneSource source{"s.json", scene_with_prop(R"("file": "s1.vdb")" + members), {}};
        return load_scene(source, {.extra_check = check_visibility}).warnings;
    };
    EXPECT_THAT(warnings_with(""), IsEmpty());
    EXPECT_THAT(warnings_with(R"(, "position": [100, 0, 0])"),
                ElementsAre(HasSubstr("is never in view; it is 4 m across and centred on [102, 1.5, 1.5]")));
}

TEST_F(VolumeFiles, ParticlesAreWrittenWithTheirCrossSection) {
    const Scene scene = load_text(R"({"emitters": [
        {"bursts": [{"count": 500}], "position": [1, 2, 3], "shape": {"type": "box", "size": [1, 1, 1]}, "size": 0.2,
         "alpha": 0.5, "temperature": 1300, "velocity": [2, 0, 0], "life": 9},
        {"bursts": [{"count": 9}], "draw": {"type": "none"}}]})")
                            .scene;
    run(SimulateJob{{}, 0.5, "p.vdb"}, scene);
    std::istringstream numbers(run_openvdb(R"(
grids = {g.name: g for g in vdb.readAll("p.vdb")[0]}
density = grids["density"]
at, values = zip(*((density.transform.indexToWorld(v.min), v.value) for v in density.citerOnValues()))
print(sum(values) * density.transform.voxelVolume(), *np.average(at, 0, values),
      *grids["temperature"].evalMinMax(), next(grids["velocity"].citerOnValues()).value[0]))"));
    for (const double expected : {500 * 0.5 * std::numbers::pi * 0.01, 2.0, 2.0, 3.0, 1000.0, 1000.0, 2.0}) {
        double number = 0;
        numbers >> number;
        EXPECT_NEAR(number, expected, 0.04);
    }
}

}  // namespace
}  // namespace plume
