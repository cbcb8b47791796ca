#include "sim/air/volume/texture_coordinates.h"

#include <cmath>

#include "core/math/portable_math.h"
#include "sim/air/grid/float4.h"

namespace plume::air {

TextureCoordinates::TextureCoordinates(const GridLayout& cells, double lifetime)
    : count_(glm::max(cells.resolution() / cells_per_node, 2)),
      lifetime_(lifetime),
      nodes_(static_cast<size_t>(count_.x) * count_.y * count_.z, Node{}) {}

glm::vec3 TextureCoordinates::velocity_at(const GasFlow& flow, const glm::ivec3& node) {
    // The highest of the node's eight cells. Its lower faces, and their neighbours', meet at the node.
    const CellCoord cell = glm::min(node * cells_per_node + 1, flow.grid.resolution() - 1);
    const size_t index = flow.grid.index(cell);
    glm::vec3 velocity = flow.wind + flow.ambient.at_if_evaluated(cell);
    for (int axis = 0; axis < 3; ++axis) {
        const float* face = flow.velocity[axis].data() + index;
        const size_t u = flow.grid.stride((axis + 1) % 3);
        const size_t v = flow.grid.stride((axis + 2) % 3);
        velocity[axis] += 0.25F * ((*face + *(face - u)) + (*(face - v) + *(face - u - v)));
    }
    return velocity;
}

TextureCoordinates::Node TextureCoordinates::sample(const glm::vec3& position) const {
    const glm::vec3 clamped = glm::clamp(position, glm::vec3(0), glm::vec3(count_ - 1));
    const glm::ivec3 low = glm::min(glm::ivec3(clamped), count_ - 2);
    const glm::vec3 fraction = clamped - glm::vec3(low);
    const Node* corner = &nodes_[index_of(low)];
    const auto lerp = [](Float4 from, Float4 to, float t) { return from + (to - from) * t; };
    Node result;
    for (int set = 0; set < sets; ++set) {
        const auto along_x = [&](const Node* at) {
            return lerp(load_float4(&at[0].offsets[set]), load_float4(&at[1].offsets[set]), fraction.x);
        };
        const auto along_y = [&](const Node* at) { return lerp(along_x(at), along_x(at + count_.x), fraction.y); };
        store_float4(lerp(along_y(corner), along_y(corner + index_of({0, 0, 1})), fraction.z), &result.offsets[set]);
    }
    return result;
}

void TextureCoordinates::advect(const GasFlow& flow, const CellBox& region, double seconds) {
    constexpr int margin_nodes = 3;
    const glm::ivec3 low = glm::max(region.low / cells_per_node - margin_nodes, 0);
    const glm::ivec3 size = glm::max(glm::min(region.high / cells_per_node + margin_nodes + 1, count_) - low, 0);
    const auto cells_per_speed = static_cast<float>(seconds / flow.grid.cell_size());
    std::vector<std::vector<Node>> slices(size.z);
    parallel_for(slices.size(), [&](size_t z) {
        slices[z].reserve(static_cast<size_t>(size.x) * size.y);
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                const glm::ivec3 coord = low + glm::ivec3(x, y, z);
                const glm::vec3 travel = velocity_at(flow, coord) * cells_per_speed;
                Node& moved = slices[z].emplace_back(sample(glm::vec3(coord) - travel / float{cells_per_node}));
                for (glm::vec4& offset : moved.offsets) offset -= glm::vec4(travel, 0);
            }
        }
    });
    parallel_for(slices.size(), [&](size_t z) {
        for (int y = 0; y < size.y; ++y)
            std::copy_n(slices[z].begin() + ptrdiff_t{y} * size.x, size.x,
                        &nodes_[index_of(low + glm::ivec3(0, y, z))]);
    });

    const std::array<int64_t, sets> before{generation(0), generation(1)};
    age_ = std::max(age_ + seconds / lifetime_, 0.0);
    for (int set = 0; set < sets; ++set) {
        if (generation(set) == before[set]) continue;
        for (Node& reset : nodes_) reset.offsets[set] = glm::vec4(0);
    }
}

float TextureCoordinates::weight(int set) const {
    return static_cast<float>(std::abs(portable::sin_turns(0.5 * age_of(set))));
}

void TextureCoordinates::save_state(std::vector<float>& state) const {
    const size_t start = state.size();
    state.resize(start + (sizeof age_ + nodes_.size() * sizeof(Node)) / sizeof(float));
    std::memcpy(&state[start], &age_, sizeof age_);
    std::memcpy(&state[start + sizeof age_ / sizeof(float)], nodes_.data(), nodes_.size() * sizeof(Node));
}

std::span<const float> TextureCoordinates::restore_state(std::span<const float> state) {
    std::memcpy(&age_, state.data(), sizeof age_);
    state = state.subspan(sizeof age_ / sizeof(float));
    std::memcpy(static_cast<void*>(nodes_.data()), state.data(), nodes_.size() * sizeof(Node));
    return state.subspan(nodes_.size() * sizeof(Node) / sizeof(float));
}

}  // namespace plume::air
