#include "render/cpu/visibility_buffer.h"

#include "core/parallel.h"
#include "core/simd/column.h"
#include "raster/clip_polygon.h"
#include "render/shaders.h"

namespace plume {

namespace {

static_assert(world_samples == 8, "the shear is that of this lattice");

constexpr Size block_size{tiles_in_block.width * shading_tile_size.width,
                          tiles_in_block.height* shading_tile_size.height};
constexpr int guard_band = 1024;
/// Further panes of glass are left out.
constexpr size_t max_glass_layers = 32;

Size target_size(Size frame) {
    const int rows = block_size.height + 2;
    return {std::min(frame.width, block_size.width) + 2 + 3 * rows, world_samples * rows};
}

bool is_glass_draw(const SurfaceDraw& draw) {
    return draw.batch.kind == WorldGeometry::SurfaceKind::glass;
}

bool has_only_nothing(std::span<const uint32_t> ids, int stride, const Rect& texels) {
    static_assert(VisibleTriangles::nothing == 0);
    const std::vector<uint32_t> zeros(texels.width());
    for (size_t row = texels.top; row < static_cast<size_t>(texels.bottom); ++row) {
        if (!std::equal(zeros.begin(), zeros.end(), &ids[row * stride + texels.left])) return false;
    }
    return true;
}

bool can_share_call(const SurfaceDraw& one, const SurfaceDraw& other) {
    return &one == &other || (one.depth_bias == other.depth_bias && one.depth_clamp == other.depth_clamp &&
                              is_glass_draw(one) == is_glass_draw(other) && !one.batch.mask && !other.batch.mask);
}

}  // namespace

void TileCoverage::add(const Rect& pixels) {
    const auto [width, height] = shading_tile_size;
    const Rect near = pixels.padded(1).intersection(tiles_);
    for (int y = (near.top - tiles_.top) / height * height; tiles_.top + y < near.bottom; y += height) {
        for (int x = (near.left - tiles_.left) / width * width; tiles_.left + x < near.right; x += width) {
            const Rect tile = Rect{tiles_.left + x, tiles_.top + y, tiles_.left + x + width, tiles_.top + y + height}
                                  .intersection(tiles_)
                                  .padded(1);
            Rect& covered = covered_[index_of(x, y)];
            covered = covered.enclosing(pixels.intersection(tile));
            touched_ = touched_.enclosing(tile);
        }
    }
}

Rect VisibilityBlock::texels_of(const Rect& pixels) const {
    const int top = pixels.top - area.top;
    const int bottom = pixels.bottom - area.top;
    return {pixels.left - area.left + 3 * (area.height() - bottom), world_samples * top,
            pixels.right - area.left + 3 * (area.height() - top), world_samples * bottom};
}

VisibilityBuffer::VisibilityBuffer(Size frame)
    : frame_(frame), ids_(target_size(frame), gl::Format::r32ui), solid_depths_(ids_.size(), gl::Format::depth32f) {
    for (const Rect& area : split(Rect::of(frame), block_size)) bins_.push_back({area.padded(1)});
}

void VisibilityBuffer::fill_bin(const VisibleTriangles& triangles, Bin& bin) {
    const glm::vec3 eye = triangles.view().eye;
    std::vector<Vertex> polygon;
    bin.calls.clear();
    bin.solids = bin.glass = TileCoverage(bin.area);
    for (const VisibleTriangles::Run& run : triangles.runs()) {
        if (!run.area.overlaps(bin.area)) continue;
        const SurfaceDraw& draw = *triangles.meshes()[run.mesh].draw;
        for (const auto& [id, left, top, right, bottom] : run.triangles) {
            const Rect area = bin.area.intersection({left, top, right, bottom});
            if (area.empty()) continue;
            bin.solids.add(area);
            if (is_glass_draw(draw)) bin.glass.add(area);
            if (bin.calls.empty() || !can_share_call(*bin.calls.back().draw, draw)) bin.calls.push_back({&draw});
            polygon.clear();
            for (const WorldVertex* corner : triangles.corners_of(id))
                polygon.push_back(
                    {corner->position - eye, id, {glm::vec2(corner->noise_coord), corner->color_gloss.a}});
            // A clip plane in software GL would send all of a call's triangles down its slow path.
            clip_polygon(polygon, [&](const Vertex& vertex) { return vertex.position.y - triangles.floor(); });
            std::vector<Vertex>& vertices = bin.calls.back().vertices;
            for (size_t last = 2; last < polygon.size(); ++last)
                vertices.insert(vertices.end(), {polygon[0], polygon[last - 1], polygon[last]});
        }
    }
}

/// Between the two clip spaces.
glm::mat4 VisibilityBuffer::frame_to_block(const Rect& area) const {
    const glm::dvec4 w(0, 0, 0, 1);
    const glm::dvec4 x = glm::dvec4(1, 0, 0, 1) * (0.5 * frame_.width) - w * (1.0 * area.left);
    const glm::dvec4 y = glm::dvec4(0, 1, 0, 1) * (0.5 * frame_.height) - w * (1.0 * area.top);
    // The 5/8 puts the centres of the texels on the samples.
    const glm::dvec4 column = x - 3.0 * y + w * (3 * area.height() + 0.625);
    const glm::dvec4 row = y * double{world_samples};
    const auto to_viewport = [&](const glm::dvec4& texels, int side) {
        return (2.0 * texels - w * (1.0 * side)) / (side + 2.0 * guard_band);
    };
    return glm::transpose(
        glm::dmat4(to_viewport(column, ids_.size().width), to_viewport(row, ids_.size().height), {0, 0, 1, 0}, w));
}

Rect VisibilityBuffer::draw_layer(const Bin& bin, bool is_glass, const gl::Uniforms& uniforms,
                                  const gl::Texture& depths, VisibilityBlock& block) {
    const gl::Framebuffer target({&ids_}, &depths);
    const Rect texels = block.texels_of((is_glass ? bin.glass : bin.solids).touched_tiles());
    target.clear_uint_and_depth(texels);
    for (const auto& [draw, vertices] : bin.calls) {
        if (is_glass_draw(*draw) != is_glass) continue;
        const bool is_masked = draw->batch.mask.has_value();
        std::optional<gl::Program>& program = programs_[is_glass ? 2 : is_masked ? 1 : 0];
        if (!program)
            program = load_program("visibility.vert", "visibility.frag", {{"MASKED", is_masked}, {"PEEL", is_glass}});
        mesh_.upload(std::as_bytes(std::span(vertices)));
        gl::draw({.target = target,
                  .program = *program,
                  .mesh = mesh_,
                  .uniforms = is_masked ? uniforms + draw->batch.material : uniforms,
                  .depth = gl::DepthMode::test_and_write,
                  .depth_bias = draw->depth_bias,
                  .depth_clamp = draw->depth_clamp,
                  .guard_band = guard_band});
    }

    block.layers.resize(std::max(block.layers.size(), block.layer_count + 1));
    LargeArray<uint32_t>& layer = block.layers[block.layer_count++];
    grow_discarding(layer, ids_.size().area() + max_lanes);
    target.read_uint(texels, &layer[static_cast<size_t>(texels.top) * block.stride + texels.left], block.stride);
    return texels;
}

void VisibilityBuffer::rasterize(const Bin& bin, const gl::Uniforms& uniforms, VisibilityBlock& block) {
    block.area = bin.area;
    block.solids = bin.solids;
    block.glass = bin.glass;
    block.stride = ids_.size().width;
    block.layer_count = 0;
    if (bin.calls.empty()) return;
    draw_layer(bin, false, uniforms, solid_depths_, block);
    if (bin.glass.touched_tiles().empty()) return;

    while (peeled_depths_.size() < 2) peeled_depths_.emplace_back(ids_.size(), gl::Format::depth32f);

    for (size_t layer = 0; layer < max_glass_layers; ++layer) {
        const gl::Uniforms bounds{{"has_front", layer > 0},
                                  {"front_depths", &peeled_depths_[1 - layer % 2]},
                                  {"back_depths", &solid_depths_}};
        const Rect texels = draw_layer(bin, true, uniforms + bounds, peeled_depths_[layer % 2], block);
        if (!has_only_nothing(block.layers[layer + 1], block.stride, texels)) continue;
        --block.layer_count;
        return;
    }
}

void VisibilityBuffer::draw(const VisibleTriangles& triangles, double clearance,
                            const std::function<void(const VisibilityBlock&, Rect)>& shade) {
    parallel_for(bins_.size(), [&](size_t index) { fill_bin(triangles, bins_[index]); });
    const glm::dmat4 to_clip = view_projection(triangles.view(), clearance, glm::vec2(0));

    // A wave is enough blocks to keep all threads busy. One is shaded while the next is rasterized.
    const size_t wave_size = std::min((static_cast<size_t>(thread_count()) + 3) / 4, bins_.size());
    blocks_.resize(2 * wave_size);
    std::vector<std::pair<const VisibilityBlock*, Rect>> ready, next;
    for (size_t first = 0; first < bins_.size() || !ready.empty(); first += wave_size) {
        const auto rasterize_wave = [&] {
            for (size_t index = first; index < std::min(first + wave_size, bins_.size()); ++index) {
                const Bin& bin = bins_[index];
                VisibilityBlock& block = blocks_[index % blocks_.size()];
                rasterize(bin, {{"to_clip", glm::mat4(glm::dmat4(frame_to_block(bin.area)) * to_clip)}}, block);
                for (const Rect& tile : split(bin.area.padded(-1), shading_tile_size)) next.emplace_back(&block, tile);
            }
        };
        run_concurrently(rasterize_wave, [&] {
            parallel_for(ready.size(), [&](size_t index) { shade(*ready[index].first, ready[index].second); });
        });
        ready = std::exchange(next, {});
    }
}

}  // namespace plume
