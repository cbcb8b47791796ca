/// Property tests on random valid scenes. They are generated from the field declarations, so new fields are covered.

#include <fmt/core.h>

#include <cstdlib>
#include <numeric>
#include <random>

#include "raster/tile_rasterizer.h"
#include "raster/volume/volume_frame.h"
#include "scene/asset_cache.h"
#include "scene/json/json_path.h"
#include "scene/write.h"
#include "sim/support.h"
#include "splat/splat_builder.h"
#include "support/files.h"
#include "support/gltf_builder.h"
#include "support/scenes.h"

namespace plume {
namespace {

constexpr double run_seconds = 0.41;

/// Mutates one field at a time. A third of its numbers are extreme: a limit, 0, or log-uniform over 24 decades.
class Mutator {
public:
    explicit Mutator(uint64_t seed) : random_(seed) {}

    size_t pick(size_t count) { return random_() % count; }

    /// Returns the path of what it changed.
    std::string mutate(const Slot& slot, const std::string& path) {
        path_ = path;
        std::visit([this](const auto& kind) { change(kind); }, slot.kind);
        return path_;
    }

private:
    double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

    double number(const Limits& limits) {
        const double sign = limits.min < 0 && pick(2) == 0 ? -1 : 1;
        const std::array<double, 4> extremes{limits.min, limits.max, 0, sign * std::pow(10.0, 24 * uniform() - 12)};
        return std::clamp(pick(3) == 0 ? extremes[pick(4)] : sign * 3 * uniform(), limits.min, limits.max);
    }

    Vec3 value(const ValueSlot& slot) {
        const double first = number(slot.limits);
        return slot.kind == ValueKind::number ? Vec3(first) : Vec3{first, number(slot.limits), number(slot.limits)};
    }

    void change(const BoolSlot& slot) { *slot.value = !*slot.value; }
    void change(const IntegerSlot& slot) { *slot.value = std::llround(number(slot.limits)); }
    void change(const NumberSlot& slot) { *slot.value = number(slot.limits); }
    void change(const ColorSlot& slot) { slot.value->rgb = {number(color_limits), uniform(), uniform()}; }
    void change(const StringSlot& slot) { *slot.value = std::string(1, static_cast<char>('a' + pick(3))); }
    void change(const ChoiceSlot& slot) { slot.set(pick(slot.names.size())); }
    void change(const EitherSlot& slot) { mutate(pick(2) == 0 ? slot.plain() : slot.object(), path_); }
    void change(const OptionalSlot& slot) { pick(6) == 0 ? slot.reset() : void(mutate(slot.get_or_emplace(), path_)); }

    void change(const VectorSlot& slot) {
        for (double& part : slot.components) part = number(slot.limits);
    }

    void change(const ValueSlot& slot) {
        Value& target = *slot.value = Value(value(slot));
        const size_t form = pick(3);
        if (form == 1 && slot.variability != Variability::over_time) {
            target.max = glm::max(target.min, value(slot));
            target.per_channel = slot.kind == ValueKind::vector && target.min != target.max;
        } else if (form == 2) {
            target = Value(Vec3(1.0));
            const auto over = slot.variability == Variability::any
                                  ? static_cast<CurveInput>(pick(curve_input_names.size()))
                                  : CurveInput::time;
            target.curve = Curve{over, {}, static_cast<Interpolation>(pick(3))};
            for (double x = 0; target.curve->keys.size() < 3; x += pick(5) == 0 ? 1e-9 : 0.3 * uniform() + 0.01) {
                target.curve->keys.push_back({x, value(slot)});
            }
        }
    }

    void change(const ObjectSlot& slot) {
        const Fields fields = slot.fields();
        if (fields.empty()) return;
        const Field& field = fields[pick(fields.size())];
        mutate(field.slot, join_path(path_, field.name));
    }

    void change(const ListSlot& slot) {
        if (slot.size() == 0 || (slot.size() < std::min<size_t>(slot.max_items, 5) && pick(8) == 0)) {
            slot.resize(slot.size() + 1);
        }
        const size_t index = pick(slot.size());
        mutate(slot.item(index), index_path(path_, index));
    }

    /// Files, sizes and frame rates are not mutated.
    void change(const auto& /*slot*/) {}

    std::mt19937_64 random_;
    std::string path_;
};

/// The limits allow far more than a test has time for.
bool is_cheap(const Scene& scene) {
    const SimulationSetup settings = to_simulation_setup(scene);
    const auto emits_too_many = [&](const Emitter& emitter) {
        return peak_particles(settings, emitter, run_seconds) > 3000 || emitter.rate.bounds().max.x > 1e4 ||
               (emitter.parent && (emitter.parent->count.bounds().max.x > 4 || emitter.parent->rate > 50));
    };
    const auto is_large = [](const Force& force) {
        const auto* air = std::get_if<Air>(&force.kind);
        return air != nullptr && max_component(air->size) > 16 * air->cell;
    };
    return std::ranges::none_of(settings.emitters, emits_too_many) && std::ranges::none_of(settings.forces, is_large) &&
           scene.world.lights.smoke.resolution <= 16 && scene.warmup <= 1 && scene.effects.size() <= 4;
}

/// Mutates fields under the top-level `parts`, and keeps each change that is `allowed` and leaves the scene valid.
LoadedScene mutated(const std::string& text, uint64_t seed, const Lines& parts,
                    const std::function<bool(const std::string& path)>& allowed) {
    Mutator mutator(seed);
    AssetCache assets({});  // so that a VDB file is decoded once
    const auto load = [&](const std::string& json) { return load_scene({"s.json", json}, {.assets = &assets}); };
    LoadedScene loaded = load(text);
    for (int attempt = 0; attempt < 60; ++attempt) {
        Scene changed = loaded.authored;
        const std::string& part = parts[mutator.pick(parts.size())];
        const Fields fields = changed.fields();
        if (!allowed(mutator.mutate(std::ranges::find(fields, part, &Field::name)->slot, part))) continue;
        try {
            LoadedScene reloaded = load(expanded_json_of(changed));
            if (is_cheap(reloaded.scene)) loaded = std::move(reloaded);
        } catch (const InputError&) {
            continue;
        }
    }
    return loaded;
}

/// PLUME_SEEDS=A:B tries other seeds than those of CI.
std::vector<uint64_t> seeds_to_try(unsigned long count = 40) {
    unsigned long first = 0;
    unsigned long last = count - 1;
    if (const char* range = std::getenv("PLUME_SEEDS")) std::sscanf(range, "%lu:%lu", &first, &last);
    std::vector<uint64_t> seeds(last - first + 1);
    std::iota(seeds.begin(), seeds.end(), first);
    return seeds;
}

const std::string forces_and_emitters = R"(
  "forces": [{"type": "gravity"}, {"type": "wind"}, {"type": "turbulence", "keys": [{"level": 1}]}, {"type": "vortex"},
             {"type": "air", "size": [2, 2, 2], "cell": 0.25, "sources": [{"radius": 0.4, "heat": 5}]}],
  "emitters": [{"name": "a", "rate": 300, "drag": 1, "velocity": {"spread": 180, "speed": 9}, "draw": {"lit": true}},
               {"name": "b", "population": 40, "life": 0.2, "velocity": {"spread": 180, "speed": 30}, "temperature": 1500,
                "response": {"type": "bounce"}, "draw": {"type": "trail", "lit": true}},
               {"name": "c", "parent": {"name": "b", "on": "collision"}, "velocity": {"spread": 180},
                "response": {"type": "stick"}, "draw": {"texture": "disc", "tumble": 90}}]})";

bool is_finite(const Vec3& vector) {
    return std::isfinite(vector.x + vector.y + vector.z);
}

/// What the scenes of one test have held, which shows that it tried something.
struct RunTotals {
    size_t particles = 0;
    size_t volumes = 0;
};

void expect_finite_particles_and_pixels(const Scene& scene, RunTotals& totals) {
    Simulation simulation(to_simulation_setup(scene));
    simulation.advance_to(run_seconds);
    for (const Particle& particle : particles_of(simulation)) {
        ASSERT_TRUE(is_finite(particle.position + particle.velocity + particle.age)) << particle.emitter;
        ++totals.particles;
    }
    RenderScene render_scene = to_render_scene(scene);
    constexpr Size size{48, 32};
    render_scene.size = size;
    SplatBuilder generator(render_scene);
    generator.build(simulation, run_seconds);
    for (const uint32_t row : generator.splats().order) {
        const Splat& splat = generator.splats().splats[row];
        const glm::vec4 mapping(splat.u_per_pixel, splat.v_per_pixel);
        ASSERT_FALSE(glm::any(glm::isnan(splat.color + mapping + glm::vec4(splat.center, splat.edge_sharpness))))
            << row;
    }
    totals.volumes += generator.volumes().size();
    VolumeFrame volumes;
    volumes.prepare(generator.volumes(), generator.constants());
    TileRasterizer rasterizer(size);
    for (const HalfPixel& pixel :
         rasterizer.draw(generator.splats(), generator.atlas(), generator.dynamic_lighting(), volumes)) {
        constexpr uint16_t half_infinity = 0x7c00;
        for (const uint16_t channel : pixel) ASSERT_LT(channel & 0x7fff, half_infinity);
    }
}

TEST(RandomScenes, SurviveWritingAndReadingAndGiveFiniteParticlesAndPixels) {
    const std::string base = R"({"world": {"lights": {"smoke": {"resolution": 8}}},
      "colliders": [{"type": "plane", "center": [0, -1, 0]}, {"type": "box", "center": [1, 0, 0], "size": [1, 1, 1]}],)" +
                             forces_and_emitters;
    RunTotals totals;
    for (const uint64_t seed : seeds_to_try()) {
        const Lines parts{"emitters",  "emitters", "emitters", "emitters", "forces",
                          "colliders", "camera",   "world",    "post"};
        const Scene scene =
            mutated(base, seed, parts, [](const std::string& path) { return !path.starts_with("world.props"); }).scene;
        const std::string text = expanded_json_of(scene);
        SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << text);
        ASSERT_EQ(expanded_json_of(load_text(text).scene), text);

        expect_finite_particles_and_pixels(scene, totals);
    }
    EXPECT_GT(totals.particles, 100 * seeds_to_try().size());
}

class RandomScenesWithFiles : public InEmptyFolder {
protected:
    static constexpr unsigned long seed_count = 12;

    void SetUp() override {
        InEmptyFolder::SetUp();
        save_turning_arm("arm.gltf");
        std::filesystem::copy_file(PLUME_SOURCE_DIR "/tests/scene/released/puff.vdb", "puff.vdb");
    }

    /// `members` are those of the scene to start from, and `parts` those that are mutated.
    static RunTotals try_mutations(const std::string& members, const Lines& parts) {
        const std::string base =
            R"({"steps_per_second": 20, "camera": {"position": [0, 0, 4], "target": [0, 0, 0]}, )" + members + "}";
        RunTotals totals;
        for (const uint64_t seed : seeds_to_try(seed_count)) {
            // Another type would mostly be one that needs no file, and is tested above.
            const LoadedScene loaded = mutated(base, seed, parts, [](const std::string& path) {
                return !path.ends_with("].type") && !path.ends_with(".volume");
            });
            const std::string text = expanded_json_of(loaded.authored);
            SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << text);
            EXPECT_EQ(expanded_json_of(load_text(text).scene), expanded_json_of(loaded.scene));
            expect_finite_particles_and_pixels(loaded.scene, totals);
        }
        return totals;
    }

    static constexpr const char* coarse_smoke = R"("lights": {"smoke": {"resolution": 8}})";
    static constexpr const char* fire = R"("forces": [{"name": "fire", "type": "air", "size": [2, 2, 2], "cell": 0.25,
        "volume": {"subdivide": 1}, "sources": [{"radius": 0.4, "fuel": 1, "smoke": 2}]}])";
};

TEST_F(RandomScenesWithFiles, VolumesStayFinite) {
    const RunTotals totals =
        try_mutations(fmt::format(R"({}, "world": {{{}, "props": [{{"type": "volume", "file": "puff.vdb"}}]}},
            "emitters": [{{"in_flame": "fire", "rate": 300, "drag": 5, "draw": {{"lit": true}}}}])",
                                  fire, coarse_smoke),
                      {"forces", "forces", "forces", "world", "camera"});
    EXPECT_GT(totals.volumes, seeds_to_try(seed_count).size() / 2);
}

TEST_F(RandomScenesWithFiles, ModelsStayFinite) {
    const RunTotals totals = try_mutations(
        fmt::format(R"("world": {{{}}}, )", coarse_smoke) + R"("models": [{"name": "m", "file": "arm.gltf"}],
            "colliders": [{"type": "model", "node": "m/Tip"}], "forces": [{"type": "vortex", "attach": "m/Tip"}],
            "emitters": [{"rate": 300, "inherit": 1, "drag": 1, "shape": {"type": "model", "node": "m/Tip"}},
                         {"rate": 300, "attach": "m/Tip", "velocity": {"spread": 180}, "response": {"type": "bounce"}}])",
        {"models", "models", "emitters", "colliders", "forces"});
    EXPECT_GT(totals.particles, 20 * seeds_to_try(seed_count).size());
}

TEST_F(RandomScenesWithFiles, EffectsStayFinite) {
    save("fire.json", fmt::format("{{{}}}", fire));
    save("part.json", R"({"parameters": {"rate": {"default": 100}}, "effects": [{"use": "fire.json"}],
        "models": [{"name": "m", "file": "arm.gltf"}], "colliders": [{"type": "plane", "center": [0, -1, 0]}],
        "forces": [{"type": "gravity"}, {"type": "wind"}, {"type": "turbulence", "keys": [{"level": 1}]}],
        "emitters": [{"rate": "=3 * rate", "drag": 1, "attach": "m/Tip", "velocity": {"spread": 180, "speed": 9}}]})");
    const RunTotals totals = try_mutations(
        fmt::format(R"("world": {{{}}}, "effects": [{{"use": "part.json", "with": {{"rate": 200}}}}])", coarse_smoke),
        {"effects"});
    EXPECT_GT(totals.particles, 20 * seeds_to_try(seed_count).size());
}

TEST(RandomScenes, APlaneThatSpinsWildlyGivesFiniteParticles) {
    const Scene scene = load_text(R"({"emitters": [{"rate": 300}], "colliders": [{"type": "plane"},
        {"type": "plane", "normal": [0.8, 0.7, -0.3],
         "motion": {"rotation": {"keys": [[0, [293, 1, -2]], [0.276, [0, -1e6, 3]], [0.548, [2, 0, -1]]]}}}]})")
                            .scene;
    for (const Particle& particle : particles_at(to_simulation_setup(scene), run_seconds)) {
        ASSERT_TRUE(is_finite(particle.position + particle.velocity));
    }
}

TEST(RandomScenes, KeepTheirParticlesInsideClosedColliders) {
    struct Container {
        std::string collider;
        std::function<double(const Vec3&)> signed_distance;
    };
    const std::array<Container, 3> containers{
        {{R"({"type": "box", "size": [1, 2, 3]})",
          [](const Vec3& position) { return max_component(glm::abs(position) - Vec3(0.5, 1, 1.5)); }},
         {R"({"type": "sphere", "radius": 0.8})", [](const Vec3& position) { return glm::length(position) - 0.8; }},
         {R"({"type": "tube", "path": [[0, -1, 0], [0, 1, 0]], "radius": 0.7, "sides": 7, "caps": true})",
          [](const Vec3& position) {
              return std::max(std::abs(position.y) - 1, std::hypot(position.x, position.z) - 0.7);
          }}}};
    const auto starts_inside = [](const std::string& path) {
        return !path.starts_with("emitters") ||
               std::ranges::none_of(std::array{".position", ".shape", ".wrap"},
                                    [&](const char* part) { return path.find(part) != std::string::npos; });
    };
    for (const uint64_t seed : seeds_to_try()) {
        const Container& container = containers[seed % containers.size()];
        const std::string base = R"({"world": {"lights": {"smoke": {"resolution": 8}}}, "colliders": [)" +
                                 container.collider + "]," + forces_and_emitters;
        const Scene scene = mutated(base, seed, {"emitters", "forces"}, starts_inside).scene;
        SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << expanded_json_of(scene));
        for (const Particle& particle : particles_at(to_simulation_setup(scene), run_seconds)) {
            ASSERT_LE(container.signed_distance(particle.position), 0) << particle.emitter << " " << particle.id;
        }
    }
}

}  // namespace
}  // namespace plume
