#pragma once

/// Adding things to the scene. Each is one undo step, and selects what it added. If the scene would not load with it,
/// nothing changes and a toast gives the reason.

#include <filesystem>

#include "preview/editor/editor_state.h"

namespace plume::preview {

/// An empty stage, for `plume preview` with no scene.
SceneSource starter_scene();

/// Stands an effect on the ground in the middle of the view. `use` is a bundled name or a path. The first thing in an
/// empty scene brings its camera too.
void add_effect(EditorState& editor, const std::string& use);

/// The plain objects that the gallery offers beside the library.
enum class BasicObject { emitter, volume_fire, wind, vortex, sphere_collider, tube_collider, box_prop, rocks, lamp };
inline constexpr std::array<std::string_view, 9> basic_object_names{
    "Emitter", "Volume fire", "Wind", "Vortex", "Sphere collider", "Tube collider", "Box", "Rocks", "Lamp"};
void add_basic_object(EditorState& editor, BasicObject kind);

/// By its extension. For an image that could be several things it opens `Prompt::image`.
void add_file(EditorState& editor, const std::filesystem::path& file);

enum class ImageUse { emitter, plate, sky };
void add_image(EditorState& editor, const std::filesystem::path& file, ImageUse use);

}  // namespace plume::preview
