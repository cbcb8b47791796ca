#include "sim/air/check.h"

#include <gmock/gmock.h>

#include "sim/air/support.h"

namespace plume {
namespace {

std::vector<Diagnostics::Entry> diagnostics_of(const SimulationSetup& setup) {
    Diagnostics diagnostics;
    check_air(setup, diagnostics);
    return diagnostics.entries();
}

void expect_diagnostic(const SimulationSetup& setup, bool is_error, const std::string& path,
                       const std::string& substring) {
    const auto diagnostics = diagnostics_of(setup);
    ASSERT_EQ(diagnostics.size(), 1);
    EXPECT_EQ(diagnostics[0].is_error, is_error);
    EXPECT_EQ(diagnostics[0].path, path);
    EXPECT_THAT(diagnostics[0].message, testing::HasSubstr(substring));
}

TEST(AirCheck, AGridTooLargeSuggestsACellThatFits) {
    expect_diagnostic({.forces = {{Gravity{}}, {Air{.cell = 0.001}}}}, true, "forces[1].cell", "at least 0.015 ");
    EXPECT_TRUE(diagnostics_of({.forces = {{Air{.cell = 0.015}}}}).empty());
    expect_diagnostic({.forces = {{Air{.size = Vec3(1e6), .cell = 1e-4}}}}, true, "forces[0].cell", "memory");
}

TEST(AirCheck, NamesASourceOutsideTheBox) {
    Air air = upward_jet();
    air.sources.push_back({.position = Vec3(0, 2.5, 0), .heat = 1});
    expect_diagnostic({.forces = {{air}}}, true, "forces[0].sources[1].position", "from [-2, -2, -2] to [2, 2, 2]");
}

TEST(AirCheck, ANarrowTubeSuggestsACellThatIsFineEnough) {
    expect_diagnostic({.forces = {{Air{}}}, .colliders = {upright_tube(0.1)}}, false, "colliders[0].radius",
                      "at most 0.066,");
    EXPECT_TRUE(diagnostics_of({.forces = {{Air{.cell = 0.066}}}, .colliders = {upright_tube(0.1)}}).empty());
}

TEST(AirCheck, ACappedTubeIsASolidOfAnyWidth) {
    Collider pillar = upright_tube(0.1);
    std::get<Tube>(pillar.geometry).caps = true;
    EXPECT_TRUE(diagnostics_of({.forces = {{Air{}}}, .colliders = {pillar}}).empty());
}

TEST(AirCheck, WarnsOfASourceThatDoesNothing) {
    expect_diagnostic({.forces = {{Air{.sources = {AirSource{}}}}}}, false, "forces[0].sources[0]",
                      "give it a velocity");
    expect_diagnostic({.forces = {{Air{.sources = {{.radius = 0, .heat = 1}}}}}}, false, "forces[0].sources[0].radius",
                      "at least 0.1");
}

TEST(AirCheck, WarnsOfASourceTooFastForTheSteps) {
    expect_diagnostic({.forces = {{Air{.sources = {{.velocity = Vec3(0, -161, 0)}}}}}}, false,
                      "forces[0].sources[0].velocity", "at least 101");
}

}  // namespace
}  // namespace plume
