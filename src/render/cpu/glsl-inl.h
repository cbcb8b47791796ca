/// GLSL's types and built-in functions with a SIMD lane for each pixel, so that the shaders that scripts/glsl-to-simd
/// rewrites run on the CPU. It has only what they use. As in core/simd/lanes-inl.h, the results are the same bits in
/// every instruction set.

#include <type_traits>

#include "core/simd/lanes-inl.h"

#if defined(PLUME_RENDER_CPU_GLSL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_RENDER_CPU_GLSL_INL
#undef PLUME_RENDER_CPU_GLSL_INL
#else
#define PLUME_RENDER_CPU_GLSL_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE::glsl {

// NOLINTBEGIN(google-explicit-constructor): as in GLSL, a literal stands for a value of every pixel

struct Bool {
    Mask lanes;

    HWY_INLINE Bool(Mask mask) : lanes(mask) {}
    HWY_INLINE Bool(bool all) : lanes(first_lanes(all ? max_lanes : 0)) {}
};

struct Int;

struct Float {
    Floats lanes;

    Float() = default;
    HWY_INLINE Float(Floats values) : lanes(values) {}
    template <class Number>
    requires std::is_arithmetic_v<Number> HWY_INLINE Float(Number all) : lanes(broadcast(static_cast<float>(all))) {}
    explicit HWY_INLINE Float(const Int& whole);
};

struct Uint {
    Uints lanes;

    Uint() = default;
    HWY_INLINE Uint(Uints values) : lanes(values) {}
    HWY_INLINE Uint(uint32_t all) : lanes(broadcast_uint(all)) {}
    explicit HWY_INLINE Uint(const Int& bits);
};

// NOLINTEND(google-explicit-constructor)

/// The result of a cast with `int()`. A variable that is declared `int` is the same for all pixels, and stays one.
/// As in GLSL, a value that is out of range gives any result.
struct Int {
    Ints lanes;

    explicit HWY_INLINE Int(Float value) : lanes(truncate_in_range(value.lanes)) {}
    explicit HWY_INLINE Int(Uint bits) : lanes(hn::BitCast(int_tag, bits.lanes)) {}
};

HWY_INLINE Float::Float(const Int& whole) : lanes(hn::ConvertTo(float_tag, whole.lanes)) {}
HWY_INLINE Uint::Uint(const Int& bits) : lanes(hn::BitCast(uint_tag, bits.lanes)) {}

HWY_INLINE Bool operator&&(Bool a, Bool b) {
    return hn::And(a.lanes, b.lanes);
}
HWY_INLINE Bool operator||(Bool a, Bool b) {
    return hn::Or(a.lanes, b.lanes);
}
HWY_INLINE Bool operator!(Bool a) {
    return hn::Not(a.lanes);
}
HWY_INLINE bool any_lane(Bool condition) {
    return !hn::AllFalse(float_tag, condition.lanes);
}

HWY_INLINE Uint operator+(Uint a, Uint b) {
    return a.lanes + b.lanes;
}
HWY_INLINE Uint operator*(Uint a, Uint b) {
    return a.lanes * b.lanes;
}
HWY_INLINE Uint operator^(Uint a, Uint b) {
    return a.lanes ^ b.lanes;
}
HWY_INLINE Uint operator>>(Uint a, int bits) {
    return hn::ShiftRightSame(a.lanes, bits);
}
HWY_INLINE Bool is_equal(Uint a, Uint b) {
    return hn::RebindMask(float_tag, a.lanes == b.lanes);
}
HWY_INLINE Uint choose_uint(Bool condition, Uint if_true, Uint if_false) {
    return hn::IfThenElse(hn::RebindMask(uint_tag, condition.lanes), if_true.lanes, if_false.lanes);
}

HWY_INLINE Float operator+(Float a, Float b) {
    return a.lanes + b.lanes;
}
HWY_INLINE Float operator-(Float a, Float b) {
    return a.lanes - b.lanes;
}
HWY_INLINE Float operator*(Float a, Float b) {
    return a.lanes * b.lanes;
}
HWY_INLINE Float operator/(Float a, Float b) {
    return a.lanes / b.lanes;
}
HWY_INLINE Float operator-(Float a) {
    return hn::Neg(a.lanes);
}
HWY_INLINE Bool operator<(Float a, Float b) {
    return a.lanes < b.lanes;
}
HWY_INLINE Bool operator<=(Float a, Float b) {
    return a.lanes <= b.lanes;
}
HWY_INLINE Bool operator>(Float a, Float b) {
    return a.lanes > b.lanes;
}
HWY_INLINE Bool operator>=(Float a, Float b) {
    return a.lanes >= b.lanes;
}

HWY_INLINE Float choose(Bool condition, Float if_true, Float if_false) {
    return hn::IfThenElse(condition.lanes, if_true.lanes, if_false.lanes);
}
HWY_INLINE Float abs(Float x) {
    return hn::Abs(x.lanes);
}
HWY_INLINE Float min(Float a, Float b) {
    return hn::Min(a.lanes, b.lanes);
}
HWY_INLINE Float max(Float a, Float b) {
    return hn::Max(a.lanes, b.lanes);
}
HWY_INLINE Float clamp(Float x, Float low, Float high) {
    return min(max(x, low), high);
}
HWY_INLINE Float mix(Float from, Float to, Float fraction) {
    return from * (1 - fraction) + to * fraction;
}
HWY_INLINE Float floor(Float x) {
    return hn::Floor(x.lanes);
}
HWY_INLINE Float ceil(Float x) {
    return hn::Ceil(x.lanes);
}
HWY_INLINE Float roundEven(Float x) {
    return hn::Round(x.lanes);
}
HWY_INLINE Float fract(Float x) {
    return x - floor(x);
}
HWY_INLINE Float sqrt(Float x) {
    return hn::Sqrt(x.lanes);
}
HWY_INLINE Float sin(Float radians) {
    return sin_turns((radians * 0.159154943).lanes);
}
HWY_INLINE Float cos(Float radians) {
    return cos_turns((radians * 0.159154943).lanes);
}

/// Results below 2^-60 are 0, so that their products are seldom subnormal, which is slow.
HWY_INLINE Float exp2(Float x) {
    return choose(x > -60, HWY_NAMESPACE::exp2(x.lanes), 0);
}
HWY_INLINE Float exp(Float x) {
    return exp2(x * 1.44269504);
}

/// The processors' estimates would be faster, but differ from one to another.
HWY_INLINE Float inversesqrt(Float x) {
    return 1 / sqrt(x);
}

/// By the series of artanh, on a mantissa from √½ to √2. The absolute error is about 1e-7.
HWY_INLINE Float log2(Float x) {
    const Ints exponent = hn::ShiftRight<23>(hn::BitCast(int_tag, x.lanes) - broadcast_int(0x3f3504f3));
    const Float mantissa = hn::BitCast(float_tag, hn::BitCast(int_tag, x.lanes) - hn::ShiftLeft<23>(exponent));
    const Float ratio = (mantissa - 1) / (mantissa + 1);
    const Float series = polynomial((ratio * ratio).lanes, 2.88539008F, 0.961796694F, 0.577078016F, 0.412198583F);
    return Float(hn::ConvertTo(float_tag, exponent)) + ratio * series;
}

HWY_INLINE Float log(Float x) {
    return log2(x) * 0.693147181;
}
HWY_INLINE Float pow(Float base, Float exponent) {
    return exp2(exponent * log2(base));
}

/// Abramowitz and Stegun 4.4.49, whose error is 2e-8.
HWY_INLINE Float atan(Float y, Float x) {
    const Float ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30);
    const Float octant =
        ratio * polynomial((ratio * ratio).lanes, 1.F, -0.3333314528F, 0.1999355085F, -0.1420889944F, 0.1065626393F,
                           -0.0752896400F, 0.0429096138F, -0.0161657367F, 0.0028662257F);
    const Float quadrant = choose(abs(y) > abs(x), 1.57079633 - octant, octant);
    return hn::CopySign(choose(x < 0, 3.14159265 - quadrant, quadrant).lanes, y.lanes);
}

HWY_INLINE Float smoothstep(Float low, Float high, Float x) {
    const Float t = clamp((x - low) * (1 / (high - low)), 0, 1);
    return t * t * (3 - 2 * t);
}

struct vec2;
struct vec3;
struct vec4;

template <class Value>
inline constexpr int dimension = std::is_same_v<Value, vec4>   ? 4
                                 : std::is_same_v<Value, vec3> ? 3
                                 : std::is_same_v<Value, vec2> ? 2
                                                               : 1;
template <int count>
using Vector = std::conditional_t<count == 4, vec4, std::conditional_t<count == 3, vec3, vec2>>;

/// A scalar stands for each component.
template <int index, class Value>
HWY_INLINE auto component(const Value& value) {
    if constexpr (dimension<Value> == 1) {
        return value;
    } else if constexpr (index == 0) {
        return value.x;
    } else if constexpr (index == 1) {
        return value.y;
    } else if constexpr (index == 2) {
        return value.z;
    } else {
        return value.w;
    }
}

template <class Self>
struct Swizzles {
    template <int... indices>
    HWY_INLINE auto swizzle() const {
        return Vector<sizeof...(indices)>(component<indices>(static_cast<const Self&>(*this))...);
    }
};

struct vec2 : Swizzles<vec2> {
    Float x, y;

    vec2() = default;
    explicit HWY_INLINE vec2(Float all) : x(all), y(all) {}
    HWY_INLINE vec2(Float x0, Float y0) : x(x0), y(y0) {}
    explicit HWY_INLINE vec2(glm::ivec2 size) : x(size.x), y(size.y) {}
};

struct vec3 : Swizzles<vec3> {
    Float x, y, z;

    vec3() = default;
    explicit HWY_INLINE vec3(Float all) : x(all), y(all), z(all) {}
    HWY_INLINE vec3(Float x0, Float y0, Float z0) : x(x0), y(y0), z(z0) {}
    HWY_INLINE vec3(vec2 first, Float last) : x(first.x), y(first.y), z(last) {}
};

struct vec4 : Swizzles<vec4> {
    Float x, y, z, w;

    vec4() = default;
    explicit HWY_INLINE vec4(Float all) : x(all), y(all), z(all), w(all) {}
    HWY_INLINE vec4(Float x0, Float y0, Float z0, Float w0) : x(x0), y(y0), z(z0), w(w0) {}
    HWY_INLINE vec4(vec3 first, Float last) : x(first.x), y(first.y), z(first.z), w(last) {}
    HWY_INLINE vec4(vec2 first, Float third, Float last) : x(first.x), y(first.y), z(third), w(last) {}
};

struct ivec2 {
    Int x, y;

    explicit HWY_INLINE ivec2(vec2 position) : x(position.x), y(position.y) {}
};

struct mat4 {
    vec4 columns[4];
};

/// Calls `function` on each component of the arguments, of which at least one is a vector.
template <class Function, class... Values>
HWY_INLINE auto componentwise(const Function& function, const Values&... values) {
    constexpr int count = std::max({dimension<Values>...});
    if constexpr (count == 2) {
        return vec2(function(component<0>(values)...), function(component<1>(values)...));
    } else if constexpr (count == 3) {
        return vec3(function(component<0>(values)...), function(component<1>(values)...),
                    function(component<2>(values)...));
    } else {
        return vec4(function(component<0>(values)...), function(component<1>(values)...),
                    function(component<2>(values)...), function(component<3>(values)...));
    }
}

template <class... Values>
concept HasVector = ((dimension<Values> > 1) || ...);

#define PLUME_VECTOR_FUNCTION(name)                                                                               \
    template <class... Values>                                                                                    \
    requires HasVector<Values...> HWY_INLINE auto name(const Values&... values) {                                 \
        return componentwise(                                                                                     \
            [](auto... scalars) HWY_ATTR __attribute__((always_inline)) { return name(scalars...); }, values...); \
    }
#define PLUME_VECTOR_OPERATOR(op)                                                                         \
    template <class A, class B>                                                                           \
    requires HasVector<A, B> HWY_INLINE auto operator op(const A& a, const B& b) {                        \
        return componentwise(                                                                             \
            [](Float x, Float y) HWY_ATTR __attribute__((always_inline)) { return x op y; }, a, b);       \
    }                                                                                                     \
    template <class A, class B>                                                                           \
    requires(HasVector<A> || std::is_same_v<A, Float>) HWY_INLINE void operator op##=(A& a, const B& b) { \
        a = a op b;                                                                                       \
    }

PLUME_VECTOR_OPERATOR(+)
PLUME_VECTOR_OPERATOR(-)
PLUME_VECTOR_OPERATOR(*)
PLUME_VECTOR_OPERATOR(/)
PLUME_VECTOR_FUNCTION(abs)
PLUME_VECTOR_FUNCTION(choose)
PLUME_VECTOR_FUNCTION(clamp)
PLUME_VECTOR_FUNCTION(floor)
PLUME_VECTOR_FUNCTION(inversesqrt)
PLUME_VECTOR_FUNCTION(max)
PLUME_VECTOR_FUNCTION(min)
PLUME_VECTOR_FUNCTION(mix)
PLUME_VECTOR_FUNCTION(pow)
PLUME_VECTOR_FUNCTION(roundEven)
PLUME_VECTOR_FUNCTION(sqrt)
#undef PLUME_VECTOR_FUNCTION
#undef PLUME_VECTOR_OPERATOR

HWY_INLINE vec3 operator-(vec3 v) {
    return {-v.x, -v.y, -v.z};
}
HWY_INLINE vec4 operator*(const mat4& m, const vec4& v) {
    return m.columns[0] * v.x + m.columns[1] * v.y + m.columns[2] * v.z + m.columns[3] * v.w;
}
HWY_INLINE Float dot(vec2 a, vec2 b) {
    return a.x * b.x + a.y * b.y;
}
HWY_INLINE Float dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE vec3 cross(vec3 a, vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Float length(vec2 v) {
    return sqrt(dot(v, v));
}
HWY_INLINE Float length(vec3 v) {
    return sqrt(dot(v, v));
}
/// A zero vector stays zero, as where a mesh's vertex normals cancel.
HWY_INLINE vec3 normalize(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}
HWY_INLINE vec3 reflect(vec3 incident, vec3 normal) {
    return incident - normal * (2 * dot(incident, normal));
}

/// The centres of a row of pixels.
HWY_INLINE vec2 pixel_centers(int first_x, int y) {
    return {iota_floats(static_cast<float>(first_x) + 0.5F), y + 0.5};
}

}  // namespace plume::HWY_NAMESPACE::glsl
HWY_AFTER_NAMESPACE();

#endif
