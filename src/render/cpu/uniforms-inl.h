/// Gives a shader that runs on the CPU the same named uniforms as a GL program takes. Extends glsl-inl.h.

#include <cstring>

#include "gl/program.h"
#include "render/cpu/texture-inl.h"

#if defined(PLUME_RENDER_CPU_UNIFORMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_RENDER_CPU_UNIFORMS_INL
#undef PLUME_RENDER_CPU_UNIFORMS_INL
#else
#define PLUME_RENDER_CPU_UNIFORMS_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE::glsl {

using UniformValue = decltype(gl::Uniform::value);

// Each sets the lanes of `where`, or all of a type that is the same for every pixel.

HWY_NOINLINE inline void assign_components(Float* target, const float* components, size_t count, const Bool& where) {
    for (size_t index = 0; index < count; ++index) target[index] = choose(where, components[index], target[index]);
}

/// The floats of a uniform that has nothing else.
HWY_NOINLINE inline std::span<const float> components_of(const UniformValue& value) {
    return std::visit(
        []<class Source>(const Source& source) -> std::span<const float> {
            if constexpr (requires { source.data(); }) {
                return {reinterpret_cast<const float*>(source.data()),
                        source.size() * sizeof(source[0]) / sizeof(float)};
            } else {
                return {reinterpret_cast<const float*>(&source), sizeof(Source) / 4};
            }
        },
        value);
}

/// For a `Float`, a vector, a matrix or an array of them.
template <class Value>
HWY_INLINE void assign(Value& target, const UniformValue& value, const Bool& where) {
    const std::span<const float> components = components_of(value);
    assert(components.size() * sizeof(Float) <= sizeof(Value));
    assign_components(reinterpret_cast<Float*>(&target), components.data(), components.size(), where);
}

HWY_INLINE void assign(int& target, const UniformValue& value, const Bool& /*where*/) {
    target = std::get<int>(value);
}
HWY_INLINE void assign(bool& target, const UniformValue& value, const Bool& /*where*/) {
    target = std::get<int>(value) != 0;
}
HWY_INLINE void assign(sampler2DArrayShadow& target, const UniformValue& value, const Bool& /*where*/) {
    target = ShadowSampler(*std::get<const HostDepthArray*>(value));
}

HWY_INLINE void assign(sampler2D& target, const UniformValue& value, const Bool& /*where*/) {
    const auto* texture = std::get_if<const gl::Texture*>(&value);
    target = texture != nullptr ? &(*texture)->host_copy() : std::get<const HostTexture*>(value);
}

HWY_NOINLINE inline const UniformValue* find_uniform(const gl::Uniforms& uniforms, const char* name) {
    const auto found = std::find_if(uniforms.rbegin(), uniforms.rend(),
                                    [&](const gl::Uniform& uniform) { return std::strcmp(uniform.name, name) == 0; });
    return found != uniforms.rend() ? &found->value : nullptr;
}

/// GL textures are read back, so with those it must run on the context's thread.
template <class Shader>
HWY_NOINLINE void set_uniforms(Shader& shader, const gl::Uniforms& uniforms, const Bool& where = true) {
    shader.for_each_uniform([&](const char* name, auto& target) HWY_ATTR {
        if (const UniformValue* value = find_uniform(uniforms, name)) assign(target, *value, where);
    });
}

}  // namespace plume::HWY_NAMESPACE::glsl
HWY_AFTER_NAMESPACE();

#endif
