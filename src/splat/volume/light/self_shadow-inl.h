/// Extends core/simd/lanes-inl.h, and is included in the same way.

#include "core/simd/lanes-inl.h"

#if defined(PLUME_SPLAT_VOLUME_LIGHT_SELF_SHADOW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_SPLAT_VOLUME_LIGHT_SELF_SHADOW_INL
#undef PLUME_SPLAT_VOLUME_LIGHT_SELF_SHADOW_INL
#else
#define PLUME_SPLAT_VOLUME_LIGHT_SELF_SHADOW_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The part of a voxel's own optical depth that shades it. That is half for a thin one. Of an opaque one only the skin
/// is seen, whose light does not depend on how dense it is.
HWY_INLINE Floats self_shadow(Floats optical_depth) {
    return optical_depth / (broadcast(2) + optical_depth);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
