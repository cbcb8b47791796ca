#include "render/splats/gpu_splats.h"

#include <cstring>

#include "core/parallel.h"
#include "render/shaders.h"
#include "render/splats/particle_uniforms.h"
#include "render/world/light_table.h"

namespace plume {

std::optional<PooledShadow> GpuSplats::build(const Splats& frame) {
    const DeviceParticles* particles = frame.device_particles;
    splats.clear();
    if (particles != nullptr) {
        splats.reserve(frame.count * sizeof(Splat) / sizeof(glm::vec4));
    } else {
        splats.add(std::span(frame.splats).first(frame.count));
    }
    splats.send();
    boxes.resize(frame.count * sizeof(PixelBox));
    keys.resize(frame.count * sizeof(uint32_t));
    if (frame.count == 0) return std::nullopt;

    if (particles == nullptr) {
        copy_finished(frame);
        return std::nullopt;
    }
    make_splats(*particles);
    return particles->smoke ? std::optional(smoke_light_->sun_shadow()) : std::nullopt;
}

void GpuSplats::copy_finished(const Splats& frame) {
    const size_t box_bytes = frame.count * sizeof(PixelBox);
    const size_t key_bytes = frame.count * sizeof(uint32_t);
    std::byte* const memory = finished_stream_.map(box_bytes + key_bytes).data();
    parallel_chunks(frame.count, chunk_count(frame.count, 4096), [&](size_t /*chunk*/, size_t begin, size_t end) {
        std::memcpy(memory + begin * sizeof(PixelBox), &frame.boxes[begin], (end - begin) * sizeof(PixelBox));
        for (size_t row = begin; row < end; ++row)
            reinterpret_cast<uint32_t*>(memory + box_bytes)[row] =
                frame.boxes[row].empty() ? UINT32_MAX : frame.keys[row];
    });

    const unsigned source = finished_stream_.unmap();
    boxes.copy_from(source, 0, 0, box_bytes);
    keys.copy_from(source, box_bytes, 0, key_bytes);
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

void GpuSplats::make_splats(const DeviceParticles& particles) {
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
    if (particles.smoke) uniforms = uniforms + smoke_light_->begin(*particles.smoke, frame_data_);
    frame_data_.send();
    uniforms = uniforms + gl::Uniforms{{"frame_data", frame_data_.texture()},
                                       {"splats", gl::ImageBinding{splats.texture()}},
                                       {"Boxes", &boxes},
                                       {"Keys", &keys}};

    if (particles.smoke) {
        run_emitters(particles, emitters, uniforms, true);
        smoke_light_->finish(uniforms);
    }
    run_emitters(particles, emitters, uniforms, false);
}

}  // namespace plume
