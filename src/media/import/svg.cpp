#include "media/import/svg.h"

#include <cairo.h>
#include <fmt/core.h>
#include <librsvg/rsvg.h>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include "core/errors.h"
#include "core/image/color.h"
#include "media/import/child_process.h"
#include "media/import/little_endian.h"

namespace plume {
namespace {

[[noreturn]] void throw_svg_error(GError* error) {
    const std::unique_ptr<GError, void (*)(GError*)> owned(error, g_error_free);
    const std::string_view message = error->message;
    throw InputError("it is not a valid SVG: " + std::string(message.substr(0, message.find('\n'))));
}

/// Its width and height, or else those of its viewBox, or else as far as its contents reach.
Vec2 drawing_extent(RsvgHandle& handle) {
    Vec2 extent(0.0);
    if (rsvg_handle_get_intrinsic_size_in_pixels(&handle, &extent.x, &extent.y) != 0) return extent;
    gboolean has_view_box = 0;
    RsvgRectangle box{};
    rsvg_handle_get_intrinsic_dimensions(&handle, nullptr, nullptr, nullptr, nullptr, &has_view_box, &box);
    if (has_view_box != 0) return {box.width, box.height};
    const RsvgRectangle default_viewport{0, 0, 300, 150};
    rsvg_handle_get_geometry_for_layer(&handle, nullptr, &default_viewport, &box, nullptr, nullptr);
    return {box.x + box.width, box.y + box.height};
}

/// Returns the `Size`, and then premultiplied sRGB pixels as cairo's 32-bit ARGB.
std::string draw_svg(std::string_view bytes) {
    constexpr int long_side = 2048;
    GError* error = nullptr;
    const std::unique_ptr<RsvgHandle, void (*)(gpointer)> handle(
        rsvg_handle_new_from_data(reinterpret_cast<const guint8*>(bytes.data()), bytes.size(), &error), g_object_unref);
    if (!handle) throw_svg_error(error);
    const Vec2 extent = drawing_extent(*handle);
    if (!(extent.x > 0 && extent.y > 0)) throw InputError("it has no size; give it a viewBox");
    const Vec2 pixels = extent * (long_side / std::max(extent.x, extent.y));
    const Size size{std::max(static_cast<int>(std::lround(pixels.x)), 1),
                    std::max(static_cast<int>(std::lround(pixels.y)), 1)};

    std::string drawing(sizeof size + 4 * size.area(), '\0');
    std::memcpy(drawing.data(), &size, sizeof size);
    const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
        cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(&drawing[sizeof size]),
                                            CAIRO_FORMAT_ARGB32, size.width, size.height, 4 * size.width),
        cairo_surface_destroy);
    const std::unique_ptr<cairo_t, void (*)(cairo_t*)> canvas(cairo_create(surface.get()), cairo_destroy);
    cairo_scale(canvas.get(), size.width / extent.x, size.height / extent.y);
    // Icons are drawn in `currentColor`, which is black unless it is set. White lets the particles' own colour show.
    constexpr std::string_view style = "svg:root:not([color]) { color: white }";
    rsvg_handle_set_stylesheet(handle.get(), reinterpret_cast<const guint8*>(style.data()), style.size(), nullptr);
    const RsvgRectangle viewport{0, 0, extent.x, extent.y};
    if (rsvg_handle_render_document(handle.get(), canvas.get(), &viewport, &error) == 0) throw_svg_error(error);
    cairo_surface_flush(surface.get());
    return drawing;
}

LinearImage from_premultiplied_srgb(std::string_view drawing) {
    const auto size = load_little_endian<Size>(drawing.data());
    std::array<float, 256> to_linear{};
    for (size_t level = 0; level < to_linear.size(); ++level)
        to_linear[level] = static_cast<float>(srgb_to_linear(static_cast<double>(level) / 255));
    LinearImage image{size, std::vector<glm::vec4>(size.area(), glm::vec4(0))};
    for (size_t index = 0; index < size.area(); ++index) {
        const auto argb = load_little_endian<uint32_t>(&drawing[sizeof size + 4 * index]);
        const uint32_t alpha = argb >> 24U;
        if (alpha == 0) continue;
        const auto channel = [&](uint32_t shift) {
            return to_linear[std::min(((argb >> shift & 0xffU) * 255 + alpha / 2) / alpha, 255U)];
        };
        image.pixels[index] = glm::vec4(channel(16), channel(8), channel(0), 1) * (static_cast<float>(alpha) / 255);
    }
    return image;
}

}  // namespace

LinearImage rasterize_svg(std::string_view bytes) {
    // A few lines of filters or nested references can take hours, and librsvg cannot be stopped.
    constexpr ChildLimits limits{.cpu_seconds = 10, .mebibytes = 1024};
    if (const auto drawing = run_in_child_process([bytes] { return draw_svg(bytes); }, limits))
        return from_premultiplied_srgb(*drawing);
    throw InputError(fmt::format("it could not be drawn in {} s and {} MiB; simplify it, or export it as a PNG",
                                 limits.cpu_seconds, limits.mebibytes));
}

}  // namespace plume
