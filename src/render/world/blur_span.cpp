#include "render/world/blur_span.h"

#include "raster/tile.h"
#include "render/shaders.h"

namespace plume {

BlurSpan BlurSpan::of_shutter(const WorldFrame& frame) {
    const View& view = frame.lighting.view;
    const std::optional<ShutterViews>& shutter = frame.constants.shutter_views;
    return {view,
            {shutter ? shutter->open : view, frame.time - frame.constants.half_shutter},
            {shutter ? shutter->close : view, frame.time + frame.constants.half_shutter},
            static_cast<float>(blur_reach_in_tiles * blur_tile_side(view.size))};
}

BlurSpan BlurSpan::until(const WorldFrame& frame, const MotionEnd& end) {
    return {frame.lighting.view, {frame.lighting.view, frame.time}, end, max_half_float};
}

glm::mat4 BlurSpan::pixel_matrix(const MotionEnd& end) const {
    const View& other = end.view;
    const auto row = [&](const Vec3& axis) { return glm::dvec4(axis, glm::dot(axis, view.eye - other.eye)); };
    return glm::transpose(glm::dmat4(row(other.right * other.focal_length), row(other.down * other.focal_length),
                                     glm::dvec4(0), other.perspective ? row(other.forward) : glm::dvec4(0, 0, 0, 1)));
}

gl::Uniforms BlurSpan::uniforms() const {
    return camera_uniforms(view) +
           gl::Uniforms{{"from_view", pixel_matrix(from)},
                        {"to_view", pixel_matrix(to)},
                        {"lens", glm::vec2(0.5 * view.aperture * view.focal_length, view.focus)},
                        {"max_reach", max_reach}};
}

}  // namespace plume
