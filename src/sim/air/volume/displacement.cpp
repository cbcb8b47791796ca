#include "sim/air/volume/displacement.h"

#include <algorithm>
#include <bit>

#include "sim/air/grid/float4.h"
#include "sim/particles/rng.h"

#define HWY_TARGET_INCLUDE "sim/air/volume/displacement.cpp"
#include "sim/air/grid/stencil-inl.h"

#ifndef PLUME_GAS_DISPLACEMENT_SHARED
#define PLUME_GAS_DISPLACEMENT_SHARED
namespace plume::air {
namespace {

constexpr int max_shift = 2;
constexpr int padded_side = brick_side + 2 * max_shift;
/// A brick with `max_shift` layers of its six neighbours. The edges and corners are not used.
using PaddedBrick = std::array<float, padded_side * padded_side * padded_side>;

constexpr int padded_offset(int x, int y, int z) {
    return x + max_shift + padded_side * (y + max_shift + padded_side * (z + max_shift));
}

constexpr int octaves = 2;
constexpr int waves_per_octave = 5;

/// A sum of plane waves for one set of texture coordinates.
struct WaveSet {
    /// The wave vector in cycles per voxel, and the phase in cycles.
    std::array<std::array<glm::vec4, waves_per_octave>, octaves> waves;
    float weight;
};
using WaveSets = std::array<WaveSet, TextureCoordinates::sets>;

/// The inputs of a brick's noise, at each voxel.
struct NoiseInputs {
    std::array<std::array<Brick, 3>, TextureCoordinates::sets> coordinates;  ///< In voxels.
    Brick amplitude;                                                         ///< In voxels.
};

}  // namespace
}  // namespace plume::air
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// Billow noise, with a mean of about 0: the absolute value makes round bumps with sharp creases between them.
HWY_INLINE Floats billow(const std::array<glm::vec4, waves_per_octave>& waves, const Floats3& point) {
    Floats sum = broadcast(0);
    for (const glm::vec4& wave : waves) {
        const Floats cycles = dot(point, broadcast3(wave)) + broadcast(wave.w);
        const Floats x = cycles - hn::Round(cycles);
        sum = sum + x * (broadcast(0.5F) - hn::Abs(x));  // a sine of two parabolas, over 16
    }
    // Five such waves have a standard deviation of 0.102, and a mean absolute value of 0.082.
    return hn::Abs(sum) * broadcast(1 / 0.082F) - broadcast(1);
}

void compute_shifts(const WaveSets& sets, const NoiseInputs& inputs, Brick& shifts) {
    constexpr float fine = 0.8F;  // the second octave's amplitude
    for (size_t i = 0; i < brick_voxels; i += lanes) {
        Floats noise = broadcast(0);
        for (size_t set = 0; set < sets.size(); ++set) {
            const auto& from = inputs.coordinates[set];
            const Floats3 point{load(&from[0][i]), load(&from[1][i]), load(&from[2][i])};
            const Floats both = billow(sets[set].waves[0], point) + billow(sets[set].waves[1], point) * broadcast(fine);
            noise = noise + both * broadcast(sets[set].weight);
        }
        store(clamp(noise * load(&inputs.amplitude[i]), -max_shift, max_shift), &shifts[i]);
    }
}

/// Moves each value towards the largest (or for a negative shift the smallest) of those `shifts` voxels away.
void dilate_or_erode(const PaddedBrick& values, const Brick& shifts, float scale, Brick& result) {
    const hn::CappedTag<float, brick_side> tag;
    const auto one = hn::Set(tag, 1);
    for (int offset = 0; offset < brick_voxels; offset += static_cast<int>(hn::Lanes(tag))) {
        const glm::ivec3 voxel = Brick::voxel_at(offset);
        const float* at = &values[padded_offset(voxel.x, voxel.y, voxel.z)];
        const auto shift = hn::LoadU(tag, &shifts[offset]) * hn::Set(tag, scale);
        // Erosion is the dilation of the negated values.
        const auto sign = hn::And(shift, hn::SignBit(tag));
        const auto value_at = [&](int distance) HWY_ATTR { return hn::Xor(hn::LoadU(tag, at + distance), sign); };
        auto largest = value_at(0);
        auto moved = largest;
        auto remaining = hn::Abs(shift);
        for (int reach = 1; reach <= max_shift; ++reach, remaining = hn::Max(remaining - one, hn::Zero(tag))) {
            const auto nearer = largest;
            for (const int stride : {1, padded_side, padded_side * padded_side})
                largest = hn::Max(largest, hn::Max(value_at(reach * stride), value_at(-reach * stride)));
            moved = moved + (largest - nearer) * hn::Min(remaining, one);
        }
        hn::StoreU(hn::Max(hn::Xor(moved, sign), hn::Zero(tag)), tag, &result[offset]);
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(compute_shifts);
HWY_EXPORT(dilate_or_erode);

WaveSets make_waves(const TextureCoordinates& coordinates) {
    constexpr std::array<double, octaves> wavelengths{11, 4.7};  // in voxels
    // The axes of an icosahedron, which are as far apart as they can be. Each octave leaves out another one.
    constexpr double phi = 1.618034;
    constexpr std::array<Vec3, 6> axes{
        {{0, 1, phi}, {0, 1, -phi}, {1, phi, 0}, {1, -phi, 0}, {phi, 0, 1}, {-phi, 0, 1}}};
    WaveSets sets;
    for (int set = 0; set < TextureCoordinates::sets; ++set) {
        sets[set].weight = coordinates.weight(set);
        for (int octave = 0; octave < octaves; ++octave) {
            const RandomKey key = RandomKey(coordinates.generation(set)) / set / octave;
            for (int wave = 0; wave < waves_per_octave; ++wave) {
                const auto random = [&](int purpose) { return (key / wave / purpose).unit(); };
                const Vec3 jitter = Vec3(random(0), random(1), random(2)) - 0.5;
                const Vec3 vector = (axes[(wave + key.bits()) % axes.size()] + jitter) / (1.9 * wavelengths[octave]);
                sets[set].waves[octave][wave] = glm::vec4(vector, random(3));
            }
        }
    }
    return sets;
}

/// Trilinear interpolation from the texture coordinates' nodes to one brick's voxels, an axis at a time.
class NodeInterpolator {
public:
    static constexpr int max_nodes = brick_side / TextureCoordinates::cells_per_node + 2;
    using Nodes = std::array<std::array<std::array<float, max_nodes>, max_nodes>, max_nodes>;  ///< By Z, Y and X.

    glm::ivec3 first;  ///< The lowest node that is needed.
    glm::ivec3 count;

    NodeInterpolator(const glm::ivec3& brick, int subdivide) {
        const auto spacing = static_cast<float>(subdivide * TextureCoordinates::cells_per_node);
        for (int i = 0; i < brick_side; ++i) {
            const glm::vec3 position = (glm::vec3(brick * brick_side + i) + 0.5F) / spacing - 0.5F;
            if (i == 0) first = glm::floor(position);
            low_[i] = glm::ivec3(glm::floor(position)) - first;
            fraction_[i] = position - glm::floor(position);
        }
        count = low_.back() + 2;
    }

    void interpolate(const Nodes& nodes, Brick& voxels) const {
        std::array<std::array<float, brick_side * brick_side>, max_nodes> planes;
        for (int z = 0; z < count.z; ++z) {
            std::array<std::array<float, brick_side>, max_nodes> lines;
            for (int y = 0; y < count.y; ++y) {
                for (int x = 0; x < brick_side; ++x) {
                    const float* pair = &nodes[z][y][low_[x].x];
                    lines[y][x] = pair[0] + (pair[1] - pair[0]) * fraction_[x].x;
                }
            }
            for (int y = 0; y < brick_side; ++y)
                lerp(lines[low_[y].y], lines[low_[y].y + 1], fraction_[y].y, &planes[z][y * brick_side]);
        }
        for (int z = 0; z < brick_side; ++z)
            lerp(planes[low_[z].z], planes[low_[z].z + 1], fraction_[z].z, &voxels[Brick::offset_of({0, 0, z})]);
    }

private:
    template <size_t size>
    static void lerp(const std::array<float, size>& from, const std::array<float, size>& to, float t, float* result) {
        for (size_t i = 0; i < size; i += 4) {
            const Float4 start = load_float4(&from[i]);
            store_float4(start + (load_float4(&to[i]) - start) * t, result + i);
        }
    }

    std::array<glm::ivec3, brick_side> low_;
    std::array<glm::vec3, brick_side> fraction_;
};

/// Whether a wall is beside any cell that a node's value is interpolated to.
bool is_near_wall(const MacGrid& grid, const glm::ivec3& node) {
    const CellCoord first = node * TextureCoordinates::cells_per_node;
    uint32_t flags = 0;
    grid.for_each_cell(glm::max(first - 1, 0), glm::min(first + 2, grid.resolution() - 1),
                       [&](const CellCoord&, size_t index) { flags |= grid.flags[index]; });
    return (flags & flag::beside_wall) != 0;
}

/// The amplitude of the noise at each node that the bricks need, in voxels.
SparseGrid node_amplitudes(const GasGrid& gas, const GasFlow& flow, const TextureCoordinates& coordinates,
                           const CombustionModel& model) {
    SparseGrid amplitudes(coordinates.node_count(), 1);
    const glm::ivec3 last = coordinates.node_count() - 1;
    for (size_t index = 0; index < gas.brick_count(); ++index) {
        const NodeInterpolator nodes(gas.brick_coord(index), gas.subdivide);
        for (int corner = 0; corner < 8; ++corner) {
            const glm::ivec3 node =
                nodes.first + (nodes.count - 1) * glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
            amplitudes.find_or_add(glm::clamp(node, glm::ivec3(0), last) / brick_side);
        }
    }
    const auto max_amplitude = static_cast<float>(std::min(gas.subdivide, max_shift) * std::min(model.wildness, 1.5));
    const auto half_speed = static_cast<float>(0.15 * model.speed);
    parallel_for(amplitudes.brick_count(), [&](size_t index) {
        for (int offset = 0; offset < brick_voxels; ++offset) {
            const glm::ivec3 node =
                glm::min(amplitudes.brick_coord(index) * brick_side + Brick::voxel_at(offset), last);
            const float speed = glm::length(TextureCoordinates::velocity_at(flow, node) - flow.wind);
            amplitudes.brick(index, 0)[offset] =
                is_near_wall(flow.grid, node) ? 0 : max_amplitude * speed / (speed + half_speed);
        }
    });
    return amplitudes;
}

void interpolate_inputs(const glm::ivec3& brick, int subdivide, const TextureCoordinates& coordinates,
                        const SparseGrid& amplitudes, NoiseInputs& inputs) {
    const NodeInterpolator nodes(brick, subdivide);
    std::array<NodeInterpolator::Nodes, 3 * TextureCoordinates::sets + 1> values;
    for (int z = 0; z < nodes.count.z; ++z) {
        for (int y = 0; y < nodes.count.y; ++y) {
            for (int x = 0; x < nodes.count.x; ++x) {
                const glm::ivec3 node = nodes.first + glm::ivec3(x, y, z);
                const glm::ivec3 stored = glm::clamp(node, glm::ivec3(0), coordinates.node_count() - 1);
                for (int set = 0; set < TextureCoordinates::sets; ++set) {
                    const glm::vec3 cells = glm::vec3(node * TextureCoordinates::cells_per_node) +
                                            glm::vec3(coordinates.node(stored).offsets[set]);
                    for (int axis = 0; axis < 3; ++axis)
                        values[3 * set + axis][z][y][x] = cells[axis] * static_cast<float>(subdivide);
                }
                values.back()[z][y][x] = amplitudes.at(stored, 0);
            }
        }
    }
    for (size_t i = 0; i + 1 < values.size(); ++i) nodes.interpolate(values[i], inputs.coordinates[i / 3][i % 3]);
    nodes.interpolate(values.back(), inputs.amplitude);
}

/// Returns false if it is all 0.
bool load_padded(const GasGrid& gas, const glm::ivec3& coord, int channel, PaddedBrick& padded) {
    static constexpr Brick zeros{};
    const auto brick_at = [&](const glm::ivec3& step) -> const Brick& {
        const int32_t index = gas.find(coord + step);
        return index == SparseGrid::no_brick ? zeros : gas.brick(index, channel);
    };
    const Brick &own = brick_at({0, 0, 0}), &left = brick_at({-1, 0, 0}), &right = brick_at({1, 0, 0});
    const Brick &below = brick_at({0, -1, 0}), &above = brick_at({0, 1, 0});
    const Brick &behind = brick_at({0, 0, -1}), &ahead = brick_at({0, 0, 1});
    uint32_t any_bits = 0;
    const auto copy = [&](const Brick& from, int x, int y, int z, int count) {
        std::memcpy(&padded[padded_offset(x, y, z)], &from[Brick::offset_of({x, y, z})], count * sizeof(float));
    };
    for (int v = 0; v < brick_side; ++v) {
        for (int u = 0; u < brick_side; ++u) {
            copy(left, -max_shift, u, v, max_shift);
            copy(own, 0, u, v, brick_side);
            copy(right, brick_side, u, v, max_shift);
        }
        for (int layer = 0; layer < max_shift; ++layer) {
            copy(below, 0, -1 - layer, v, brick_side);
            copy(above, 0, brick_side + layer, v, brick_side);
            copy(behind, 0, v, -1 - layer, brick_side);
            copy(ahead, 0, v, brick_side + layer, brick_side);
        }
    }
    for (const float value : padded) any_bits |= std::bit_cast<uint32_t>(value);
    return any_bits != 0;
}

/// A grid of zeros with the gas's bricks, and the neighbours that a visible edge may grow into.
GasGrid dilated_topology(const GasGrid& gas, const GasFlow& flow, float visible_density) {
    std::vector<uint8_t> open_sides(gas.brick_count());
    const auto step_to = [](int side) {
        glm::ivec3 step(0);
        step[side / 2] = side % 2 * 2 - 1;
        return step;
    };
    parallel_for(gas.brick_count(), [&](size_t index) {
        for (int side = 0; side < 6; ++side) {
            const glm::ivec3 next = gas.brick_coord(index) + step_to(side);
            if (!gas.contains_brick(next) || gas.find(next) != SparseGrid::no_brick) continue;
            const int stride = 1 << side / 2 * 3;
            for (int i = 0; i < max_shift * brick_side * brick_side; ++i) {
                const int offset = i / (max_shift * stride) * brick_side * stride + i % (max_shift * stride) +
                                   side % 2 * (brick_side - max_shift) * stride;
                if (gas.brick(index, VolumeChannel::density)[offset] > visible_density ||
                    (gas.has_fire() && gas.brick(index, VolumeChannel::flame)[offset] > 0.01F))
                    open_sides[index] |= 1 << side;
            }
        }
    });
    std::vector<glm::ivec3> coords;
    for (size_t index = 0; index < gas.brick_count(); ++index) {
        coords.push_back(gas.brick_coord(index));
        for (int side = 0; side < 6; ++side) {
            if ((open_sides[index] >> side & 1) != 0) coords.push_back(gas.brick_coord(index) + step_to(side));
        }
    }
    GasGrid grown(flow.grid, gas.subdivide, gas.channels());
    grown.add_zeros(coords);
    return grown;
}

}  // namespace

GasGrid displace_edges(const GasGrid& gas, const GasFlow& flow, const TextureCoordinates& coordinates,
                       const CombustionModel& model) {
    if (model.wildness == 0) return gas;
    GasGrid displaced = dilated_topology(gas, flow, static_cast<float>(0.003 / gas.voxel_size));
    const SparseGrid amplitudes = node_amplitudes(displaced, flow, coordinates, model);
    const WaveSets waves = make_waves(coordinates);
    // Thick soot moves further than the fire under it, which then shows in the creases.
    const auto fire_shift_scale = static_cast<float>(glm::mix(0.15, 0.3, model.sootiness));
    parallel_for(displaced.brick_count(), [&](size_t index) {
        static thread_local NoiseInputs inputs;
        static thread_local PaddedBrick padded;
        Brick shifts;
        const glm::ivec3& coord = displaced.brick_coord(index);
        interpolate_inputs(coord, gas.subdivide, coordinates, amplitudes, inputs);
        HWY_DYNAMIC_DISPATCH(compute_shifts)(waves, inputs, shifts);
        for (int channel = 0; channel < gas.channels(); ++channel) {
            if (!load_padded(gas, coord, channel, padded)) continue;
            HWY_DYNAMIC_DISPATCH(dilate_or_erode)
            (padded, shifts, is_smoke_channel(channel) ? 1 : fire_shift_scale, displaced.brick(index, channel));
        }
    });
    return displaced;
}

}  // namespace plume::air
#endif
