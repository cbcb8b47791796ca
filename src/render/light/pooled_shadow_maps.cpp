#include "render/light/pooled_shadow_maps.h"

#include <utility>

namespace plume {

void PooledShadowMaps::clear() {
    pool_.clear();
    squares_.clear();
}

void PooledShadowMaps::add(const ShadowMap& map, std::vector<glm::vec4>& records) {
    const int first_word = pool_.add(std::span(map.coverage));
    pool_.add(std::span(map.height));
    records.insert(records.end(), {glm::vec4(map.center, first_word), glm::vec4(map.u_axis, 0),
                                   glm::vec4(map.v_axis, 0), glm::vec4(map.to_light, 0)});
    squares_.emplace_back(map.center, map.side);
}

void PooledShadowMaps::send(bool solids_move) {
    if (std::exchange(sent_squares_, squares_) != squares_ || solids_move) pool_.send();
}

}  // namespace plume
