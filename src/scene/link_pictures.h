#pragma once

#include <functional>
#include <map>

#include "core/fields/diagnostics.h"
#include "sim/emit/shapes/shape.h"

namespace plume {

/// Fills in the texels of the shapes that are images or texts. Equal ones share them, within a budget of pixels.
class PictureLinker {
public:
    /// `path` is the shape's.
    void link(Shape& shape, const std::string& path, Diagnostics& diagnostics);

private:
    struct Picture {
        std::shared_ptr<const ImageDistribution> texels;
        double width_in_heights = 0;  ///< Only of a text.
    };

    /// Calls `make` if the key is new. Throws InputError.
    const Picture& find_or_make(const std::string& key, const std::function<Picture()>& make);

    std::map<std::string, Picture> pictures_;
    size_t pixel_count_ = 0;
};

}  // namespace plume
