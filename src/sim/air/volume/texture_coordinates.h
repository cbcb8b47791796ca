#pragma once

#include "sim/air/volume/gas_advection.h"

namespace plume::air {

/// Coordinates that move with the gas, for noise that sticks to it. The flow stretches them without limit, so there are
/// two sets, which are reset in turn while the other one shows (Neyret, "Advected textures", 2003).
///
/// They are smooth, so a node at the centre of every 2³ cells is enough.
class TextureCoordinates {
public:
    static constexpr int cells_per_node = 2;
    static constexpr int sets = 2;

    /// `lifetime` is the seconds between two resets of a set.
    TextureCoordinates(const GridLayout& cells, double lifetime);

    /// Semi-Lagrangian advection of the nodes round `region`. `seconds` may be negative.
    void advect(const GasFlow& flow, const CellBox& region, double seconds);

    struct Node {
        /// For each set, from the node to where its gas was at the last reset, in cells. The fourth float is padding.
        std::array<glm::vec4, sets> offsets;
    };
    const glm::ivec3& node_count() const { return count_; }
    const Node& node(const glm::ivec3& coord) const { return nodes_[index_of(coord)]; }
    /// In m/s.
    static glm::vec3 velocity_at(const GasFlow& flow, const glm::ivec3& node);

    /// How much of a set shows. The squares add up to 1, which keeps the variance of the blended noise.
    float weight(int set) const;
    /// How many times a set has been reset.
    int64_t generation(int set) const { return static_cast<int64_t>(age_of(set)); }

    void save_state(std::vector<float>& state) const;
    /// Returns the rest of `state`.
    std::span<const float> restore_state(std::span<const float> state);

private:
    size_t index_of(const glm::ivec3& coord) const {
        return coord.x + count_.x * (coord.y + static_cast<size_t>(count_.y) * coord.z);
    }
    /// In lifetimes since the start.
    double age_of(int set) const { return age_ + 0.5 * set; }
    Node sample(const glm::vec3& position) const;

    glm::ivec3 count_;
    double lifetime_;
    double age_ = 0;
    std::vector<Node> nodes_;
};

}  // namespace plume::air
