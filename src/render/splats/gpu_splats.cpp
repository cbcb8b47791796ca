#include "render/splats/gpu_splats.h"

#include "render/shaders.h"
#include "render/splats/particle_uniforms.h"
#include "render/world/light_table.h"

namespace plume {

std::optional<PooledShadow> GpuSplats::build(const Splats& frame, const PooledVolumeShadows& volumes) {
    splats.allocate(frame.count * sizeof(Splat) / sizeof(glm::vec4));
    boxes.resize(frame.count * sizeof(PixelBox));
    keys.resize(frame.count * sizeof(uint32_t));
    if (frame.count == 0) return std::nullopt;

    make_splats(*frame.device_particles, volumes);
    return frame.device_particles->smoke ? std::optional(smoke_light_->sun_shadow()) : std::nullopt;
}

void GpuSplats::run_emitters(const DeviceParticles& particles, std::span<const gl::Uniforms> emitters,
                             const gl::Uniforms& frame_uniforms, bool deposits) {
    const gl::Program* last = nullptr;
    for (size_t index = 0; index < emitters.size(); ++index) {
        const ParticleState& state = *particles.emitters[index];
        if (deposits && !state.material.has_shadows()) continue;

        const std::string_view name =
            std::holds_alternative<SpriteStyle>(state.style) ? "sprites.comp" : "ribbons.comp";
        const std::pair key{name, deposits};
        if (!programs_.contains(key)) programs_.emplace(key, load_compute_program(name, {{"DEPOSIT", deposits}}));
        const gl::Program& program = programs_.at(key);
        // Uniforms and bindings last until another program is used.
        if (std::exchange(last, &program) != &program) program.use(frame_uniforms);
        dispatch_items(program, emitters[index], state.rows * state.splats_per_particle);
    }
}

void GpuSplats::make_splats(const DeviceParticles& particles, const PooledVolumeShadows& volumes) {
    frame_data_.clear();
    std::vector<gl::Uniforms> emitters;
    for (const ParticleState* state : particles.emitters) {
        emitters.push_back(
            emitter_uniforms(*state, particles.smoke.has_value()) +
            gl::Uniforms{{"first_table_texel", frame_data_.add(std::span(state->table))},
                         {"first_column_texel",
                          frame_data_.add(std::span(state->columns).first(state->column_count * state->rows))}});
    }

    const int first_light = frame_data_.add(sphere_light_texels(particles.unshadowed.sphere_lights));
    gl::Uniforms uniforms = particle_frame_uniforms(particles) + gl::Uniforms{{"first_light_texel", first_light}};
    if (particles.smoke && !smoke_light_) smoke_light_.emplace();
    if (particles.smoke) uniforms = uniforms + smoke_light_->begin(*particles.smoke, volumes, frame_data_);
    frame_data_.send();
    uniforms = uniforms + gl::Uniforms{{"frame_data", frame_data_.texture()},
                                       {"splats", splats.image()},
                                       {"Boxes", &boxes},
                                       {"Keys", &keys}};

    if (particles.smoke) {
        run_emitters(particles, emitters, uniforms, true);
        smoke_light_->finish(uniforms);
    }
    run_emitters(particles, emitters, uniforms, false);
}

}  // namespace plume
