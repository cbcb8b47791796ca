#pragma once

#include "core/fields/fields.h"
#include "core/image/image_distribution.h"
#include "sim/emit/shapes/mesh.h"
#include "sim/emit/shapes/shape_sampler.h"

namespace plume {

/// What the shapes `image` and `text` both come down to: texels, upright in the XY plane and centred.
struct Picture {
    std::shared_ptr<const ImageDistribution> texels;
    double width;
    double depth;

    Bounds bounds() const;
    /// Normals point along Z.
    ShapeSampler make_sampler() const;
    /// The colours at the points that the sampler gives for the same `rng`.
    void sample_colors(const Rng& rng, Column3& colors) const;
    /// A coarse sheet over its opaque parts, for what needs a surface.
    MeshShape to_mesh() const;
};

struct ImageShape {
    static constexpr std::string_view type = "image";
    static constexpr std::string_view about =
        "A picture, upright in the XY plane and centred. Births follow its alpha, and its colour multiplies the "
        "particle's.";

    ImageFile file;
    double size = 1;
    double depth = 0;
    std::shared_ptr<const ImageDistribution> texels;  ///< Not a field: loading the scene fills it in.

    Fields fields();
    Picture picture() const { return {texels, size, depth}; }
    ShapeSampler make_sampler() const { return picture().make_sampler(); }
};

enum class TextAlignment { left, center, right };
inline constexpr std::array<std::string_view, 3> text_alignment_names{"left", "center", "right"};

struct TextShape {
    static constexpr std::string_view type = "text";
    static constexpr std::string_view about = "Filled letters, upright in the XY plane and centred.";

    std::string text;
    double height = 1;
    std::optional<FontFile> font;
    TextAlignment align = TextAlignment::center;
    double depth = 0;
    // Not fields: loading the scene fills them in.
    std::shared_ptr<const ImageDistribution> texels;
    double width_in_heights = 1;

    Fields fields();
    Picture picture() const { return {texels, height * width_in_heights, depth}; }
    ShapeSampler make_sampler() const { return picture().make_sampler(); }
};

}  // namespace plume
