#include "sim/emit/shapes/picture.h"

#include <map>
#include "geometry/triangle_mesh.h"

namespace plume {

Bounds Picture::bounds() const {
    const Vec3 half = 0.5 * Vec3(width, width * texels->size().height / texels->size().width, depth);
    return {-half, half};
}

ShapeSampler Picture::make_sampler() const {
    return [picture = *this](const Rng& rng, Column3& offsets, Column3* normals) {
        const Bounds box = picture.bounds();
        const double texel_size = picture.width / picture.texels->size().width;
        Column numbers;
        rng.low_discrepancy(numbers);
        for (int axis = 0; axis < 3; ++axis) (rng / axis).uniform(offsets[axis]);
        for (size_t row = 0; row < rng.count; ++row) {
            const Vec3 jitter = offsets.at(row);
            const Vec2 from_corner =
                texel_size * (Vec2(picture.texels->texel(picture.texels->pick(numbers[row]))) + Vec2(jitter));
            offsets.set(row,
                        {box.min.x + from_corner.x, box.max.y - from_corner.y, box.min.z + jitter.z * picture.depth});
        }
        if (normals != nullptr) normals->fill({0, 0, 1});
    };
}

void Picture::sample_colors(const Rng& rng, Column3& colors) const {
    Column numbers;
    rng.low_discrepancy(numbers);
    colors.set_uniform(false);
    for (size_t row = 0; row < rng.count; ++row) colors.set(row, texels->color(texels->pick(numbers[row])));
}

MeshShape Picture::to_mesh() const {
    constexpr int max_squares = 256;  // along the longer side
    const Size size = texels->size();
    const int side = (std::max(size.width, size.height) + max_squares - 1) / max_squares;
    const int columns = (size.width + side - 1) / side;
    const std::vector<float> coverage = texels->coverage(side);
    const float threshold = 0.4F * std::ranges::max(coverage);
    const Bounds box = bounds();
    const double step = width * side / size.width;

    TriangleMesh mesh;
    std::map<std::pair<int, int>, uint32_t> indices;
    const auto corner = [&](int x, int y) {
        const auto [entry, is_new] = indices.try_emplace({x, y}, static_cast<uint32_t>(mesh.points.size()));
        if (is_new) mesh.points.emplace_back(box.min.x + x * step, box.max.y - y * step, 0);
        return entry->second;
    };
    // A quad for each run of opaque squares in a row.
    for (int y = 0; y < std::ssize(coverage) / columns; ++y) {
        for (int first = 0, end = 0; first < columns; first = ++end) {
            while (end < columns && coverage[static_cast<size_t>(y) * columns + end] > threshold) ++end;
            if (end == first) continue;
            mesh.triangles.push_back({corner(first, y + 1), corner(end, y + 1), corner(end, y)});
            mesh.triangles.push_back({corner(first, y + 1), corner(end, y), corner(first, y)});
        }
    }
    return {.file = {"", std::make_shared<const TriangleMesh>(std::move(mesh))}};
}

Fields ImageShape::fields() {
    return {{"file", slot(file), "A PNG, JPEG or SVG, read as sRGB; or `builtin:logo`.", Presence::required},
            {"size", slot(size, length_limits), "Its width."},
            {"depth", slot(depth, extent_limits), "Its thickness along Z."}};
}

Fields TextShape::fields() {
    return {{"text",
             {StringSlot{&text, true}},
             "In any script that the font has. `\\n` starts a line.",
             Presence::required},
            {"height", slot(height, length_limits), "The height of a capital letter."},
            {"font", slot(font), "A TrueType or OpenType file. Left out, it is Inter Bold: Latin, Greek and Cyrillic."},
            {"align", slot(align, text_alignment_names), "How its lines are aligned with each other."},
            {"depth", slot(depth, extent_limits), "Its thickness along Z."}};
}

}  // namespace plume
