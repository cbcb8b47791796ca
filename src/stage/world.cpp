#include "stage/world.h"

#include <algorithm>

#include "geometry/model/animated_surface.h"
#include "geometry/volume/volume.h"
#include "sim/emitter_filter.h"

namespace plume {
namespace {

Vec3 mean_of_rows(const LinearImage& image, size_t first, size_t count) {
    const auto width = static_cast<size_t>(image.size.width);
    Vec3 sum(0.0);
    for (size_t pixel = first * width; pixel < (first + count) * width; ++pixel) sum += Vec3(image.pixels[pixel]);
    return sum / static_cast<double>(count * width);
}

}  // namespace

Fields Hills::fields() {
    return {{"height", slot(height, {0, 45, "degrees"}), "About how far the furthest ridge rises over the horizon."},
            {"color", slot(color), "The colour of the nearest ridge. Those behind it fade towards `horizon`."},
            {"trees", slot(trees, {0, 45, "degrees"}), "The height of the firs along the nearest ridge."}};
}

Fields Sky::fields() {
    return {{"zenith", slot(zenith), "The colour straight up."},
            {"horizon", slot(horizon), "The colour at the horizon and below."},
            {"clouds", slot(clouds, fraction_limits), "The fraction of the sky that clouds cover."},
            {"cloud_color", slot(cloud_color), "The colour of a cloud's bright side."},
            {"stars", slot(stars, {0, 100, ""}), "The brightness of the stars."},
            {"hills", slot(hills), "Ridges along the horizon."},
            {"file", slot(file),
             "A panorama (equirectangular, -Z in the middle) in place of the gradient. An EXR or an HDR is linear; "
             "others are read as sRGB."},
            {"rotation", slot(rotation, angle_limits), "Turns the panorama about Y. At -90 it lies as in Blender."},
            {"intensity", slot(intensity, color_limits), "Multiplies the panorama."},
            {"lighting", slot(lighting),
             "The panorama lights the scene, in place of `lights.sun` and `lights.sky`. The sun in it casts shadows."}};
}

void Sky::check(Diagnostics& diagnostics) const {
    if (lighting && !file) diagnostics.error("lighting", "needs a panorama; give the sky a `file`");
}

Fields Plate::fields() {
    return {{"file", slot(file),
             "A picture, a sequence such as plate.%04d.png, or a video. An EXR is linear; others are read as sRGB.",
             Presence::required},
            {"start", slot(start, {-1e6, 1e6, "s"}), "The scene's time at its first frame."},
            {"fps", slot(fps), "The rate of a sequence. By default the output's."}};
}

Fields Ground::fields() {
    Fields material = surface.fields();
    std::ranges::find(material, "grain", &Field::name)->description = "Has no effect on the ground.";
    return Fields{{"height", slot(height, coordinate_limits), "World Y. To stop particles, add a `plane` collider."}} +
           material +
           Fields{{"file", slot(file), "An image, read as sRGB, that is tiled over it in place of `color`."},
                  {"tile_size", slot(tile_size, length_limits), "The width of one tile of that image."}};
}

Fields Prop::fields() {
    Fields rows = variant_fields(geometry, Presence::required);
    if (volume() == nullptr) rows.emplace_back("material", slot(material, Presence::optional), "What it is made of.");
    rows.emplace_back("motion", slot(motion), "How it moves and rotates. Constant values simply position it.");
    rows.emplace_back("name", slot(name), "For `attach` and `--set`.");
    rows.push_back(motion.attach.field());
    return rows;
}

const AnimatedSurface* Prop::surface() const {
    const auto* model = std::get_if<ModelSurface>(&geometry);
    return model != nullptr ? model->surface.get() : nullptr;
}

bool Prop::moves() const {
    return !motion.is_static() || (surface() != nullptr && !surface()->active_range().empty());
}

bool Prop::has_own_materials() const {
    const auto* solid = std::get_if<SolidMaterial>(&material);
    return surface() != nullptr && solid != nullptr && *solid == SolidMaterial();
}

Fields SnowMaterial::fields() {
    return {{"color", slot(color), "The albedo: the fraction of light that it reflects."},
            {"dusting", slot(dusting, length_limits), "The depth at which it hides what it lies on."}};
}

Fields World::fields() {
    return {
        {"background", slot(background), "The colour behind everything, when there is no `sky`."},
        {"sky", slot(sky), "A sky all round. Unless it has `lighting` it is only seen, and `lights.sky` is its light."},
        {"ground", slot(ground), "Level ground to the horizon. It is only drawn."},
        {"lights", slot(lights), "What lights geometry and `lit` particles."},
        {"haze", slot(haze), "Fades what is far away."},
        {"props", list_slot(props, 0, max_list_items), "Things that are drawn but not collided with."},
        {"plate", slot(plate), "Footage behind everything, in place of the sky. No exposure or tone map changes it."}};
}

bool World::moves() const {
    return lights.moves() || std::ranges::any_of(props, &Prop::moves);
}

void World::gather_lights() {
    if (const std::optional<ModelLights> model = std::exchange(lights.of_model, {})) {
        lights.sun = model->sun.value_or(lights.sun);
        lights.points.insert(lights.points.end(), model->points.begin(), model->points.end());
    }
    if (panorama_light() == nullptr) return;
    lights.sun = panorama_light()->sun;
    lights.sky = {panorama_light()->on_level_ground};
}

std::vector<Volume> World::volumes_at(double time) const {
    std::vector<Volume> result;
    for (const Prop& prop : volumes) {
        Volume volume = prop.volume()->at(time, AnimatedTransform(prop.motion).at(time));
        if (volume.voxels->brick_count() > 0) result.push_back(std::move(volume));
    }
    return result;
}

Vec3 World::ground_albedo() const {
    if (!ground) return Vec3(0.0);
    if (!ground->file) return ground->surface.color.rgb;
    return mean_of_rows(*ground->file->image, 0, ground->file->image->size.height);
}

Vec3 World::bounce_light() const {
    if (panorama_light() != nullptr) return panorama_light()->mean_below;
    // Without a ground, undersides would be black.
    return ground ? ground_albedo() * lights.ground_irradiance() : 0.4 * lights.sky.rgb;
}

Vec3 World::haze_color() const {
    if (haze && haze->color) return haze->color->rgb;
    if (!sky) return background.rgb;
    if (sky->hills) return glm::mix(sky->hills->color.rgb, sky->horizon.rgb, 0.15);
    if (!sky->file) return sky->horizon.rgb;
    return sky->intensity * mean_of_rows(*sky->file->image, (sky->file->image->size.height - 1) / 2, 1);
}

}  // namespace plume
