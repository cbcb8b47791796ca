#include "splat/mesh/mesh_particles.h"

#include "core/parallel_bin.h"
#include "sim/particles/card_pose.h"
#include "splat/sprite/cards.h"

namespace plume {
namespace {

void tumble_block(const ValueEvaluator& tumble, const ParticleBatch& batch, CardAxes& cards) {
    Column angle, rate, ages;
    angle.fill(0);
    tumble.evaluate(batch, rate);
    compute_turning_ages(batch, ages);
    for (size_t row = 0; !batch.block.hold.empty() && row < batch.count(); ++row)
        ages.rows[row] = std::max(ages[row] - batch.block.hold[Hold::age][row], 0.F);
    orient_cards({batch.block, ages, batch.time, batch.key}, angle, rate, cards);
    if (!batch.block.card_pose.empty()) lay_cards_on_surfaces(batch.block, cards);
}

float reach_against(const glm::vec3& normal, const MeshInstance& instance) {
    return instance.size * instance.mesh->support(-normal * instance.rotation);
}

/// The simulation moves a point, which comes to lie on a surface. The solid round it is lifted until it only touches.
bool keep_above(const Plane& floor, MeshInstance& instance) {
    Vec3 normal = glm::normalize(floor.normal);
    const double height = glm::dot(Vec3(instance.position) - floor.center, normal);
    if (std::abs(height) >= instance.size * instance.mesh->radius) return false;
    if (height < 0) normal = -normal;
    const double lift = reach_against(normal, instance) - std::abs(height);
    if (lift > 0) instance.position += normal * lift;
    return lift > 0;
}

}  // namespace

MeshParticles::MeshParticles(std::span<const EmitterDrawInfo> emitters) : sources_(emitters.size()) {
    for (size_t index = 0; index < emitters.size(); ++index) {
        const EmitterDrawInfo& info = emitters[index];
        const ParticleSolid* solid = info.look.mesh();
        if (solid == nullptr) continue;
        sources_[index] =
            std::make_unique<Source>(Source{ParticleMesh(*solid), {info.look, info.detail}, {}, info.floors});
        if (solid->tumble) sources_[index]->tumble.emplace(*solid->tumble, "tumble");
    }
}

void MeshParticles::gather(const Simulation& simulation) {
    size_t rows = 0;
    for (size_t emitter = 0; emitter < sources_.size(); ++emitter) {
        if (sources_[emitter])
            sources_[emitter]->first_instance = std::exchange(rows, rows + simulation.range_of(emitter).rows);
    }
    release(instances_);
    if (rows == 0) return;
    ScratchArray<MeshInstance> posed(rows);
    simulation.visit_and_cache([&](const Simulation::Chunk& chunk) {
        const Source* source = sources_[chunk.emitter].get();
        if (source == nullptr) return;
        MeshInstance* first =
            posed.data() + source->first_instance + (chunk.first_row - simulation.range_of(chunk.emitter).first_row);
        std::fill(first + chunk.batch.count(), first + chunk.rows, MeshInstance{});
        if (chunk.batch.count() > 0) pose_block(*source, chunk.batch, first);
    });
    const auto keep_if_seen = [&](size_t row) { return std::pair(0, posed[row].size > 0 ? 1 : 0); };
    instances_ =
        parallel_transform(parallel_bin(rows, 1, keep_if_seen).front(), [&](uint32_t row) { return posed[row]; });
}

void MeshParticles::pose_block(const Source& source, const ParticleBatch& batch, MeshInstance* instances) {
    static thread_local Appearance::Attributes attributes;
    static thread_local Column3 emission;
    static thread_local CardAxes cards;
    source.appearance.evaluate(batch, attributes);
    source.appearance.evaluate_emission(batch, emission);
    if (source.tumble) tumble_block(*source.tumble, batch, cards);

    for (size_t row = 0; row < batch.count(); ++row) {
        MeshInstance& instance = instances[row];
        // A solid cannot be translucent, so it keeps the area that a sprite would cover.
        instance = {&source.mesh,
                    batch.block.position.at(row),
                    glm::mat3(1),
                    attributes.size[row] * std::sqrt(attributes.alpha[row]),
                    attributes.color.at(row),
                    emission.at(row)};
        if (source.tumble) {
            const Vec3 across = cards.across.at(row);
            const Vec3 down = cards.down.at(row);
            instance.rotation = Rotation(across, down, glm::cross(across, down)) * source.mesh.to_card;
        }
        bool is_on_floor = false;
        for (const Plane& floor : source.floors) is_on_floor |= keep_above(floor, instance);
        if (is_on_floor || CardPose::flatness_of(batch.block, row) == 0) continue;
        const CardPose pose = CardPose::load(batch.block, row);
        const glm::vec3 normal(pose.carried * pose.normal);
        instance.position += normal * static_cast<float>(pose.flatness) * reach_against(normal, instance);
    }
}

}  // namespace plume
