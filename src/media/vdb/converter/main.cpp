/// The converter between OpenVDB files and plain bricks (../protocol.h), and the only user of the OpenVDB library.
/// It is a program of its own because that library is slow to load, and trusts the sizes in a damaged file.

#include <malloc.h>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <sys/resource.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include "media/vdb/protocol.h"

namespace plume::vdb {
namespace {

constexpr int side = 8;
constexpr int voxels = side * side * side;
constexpr const char* material_key = "plume_material";

using BrickValues = std::array<std::array<float, voxels>, 3>;

/// Plume's end of the socket is the standard input. The standard output is left to the library's log.
std::FILE* const from_plume = stdin;
std::FILE* const to_plume = fdopen(dup(STDIN_FILENO), "wb");

void receive(void* data, size_t size) {
    std::fflush(to_plume);
    if (std::fread(data, 1, size, from_plume) != size) _exit(success);  // Plume wants no more
}

void send(const void* data, size_t size) {
    if (std::fwrite(data, 1, size, to_plume) != size) _exit(failed);
}

template <size_t size>
void copy_text(const std::string& text, std::array<char, size>& target) {
    text.copy(target.data(), size - 1);
}

/// In OpenVDB's leaves Z varies fastest. The swap is its own inverse.
unsigned swap_x_and_z(unsigned offset) {
    return (offset & 7U) << 6U | (offset & 070U) | offset >> 6U;
}

/// A leaf of a tree, or a tile: a cube of one value, which is then in every voxel of `values`.
struct Node {
    openvdb::Coord origin;
    int64_t side;
    BrickValues values;
};
using NodeVisitor = std::function<void(const Node&)>;

/// Visits each node that holds something, and notes the range of the values in `record`.
template <class Grid>
void visit_nodes(const Grid& grid, GridRecord& record, const NodeVisitor& visitor) {
    using Value = typename Grid::ValueType;
    constexpr int components = openvdb::VecTraits<Value>::Size;
    const double voxel_size = grid.voxelSize()[0];
    Node node{};
    const auto store = [&](const Value& value, bool is_active, unsigned offset) {
        bool is_filled = false;
        for (int component = 0; component < components; ++component) {
            double number = 0;
            if constexpr (components == 1) {
                number = record.is_level_set ? std::clamp(0.5 - value / voxel_size, 0.0, 1.0) : is_active ? value : 0;
            } else if (is_active) {
                number = value[component];
            }
            if (!std::isfinite(static_cast<float>(number))) {
                record.has_non_finite = true;
                number = 0;
            }
            record.min_value = std::min(record.min_value, number);
            record.max_value = std::max(record.max_value, number);
            node.values[component][offset] = static_cast<float>(number);
            is_filled |= node.values[component][offset] != 0;
        }
        return is_filled;
    };

    node.side = side;
    for (auto leaf = grid.tree().cbeginLeaf(); leaf; ++leaf) {
        const Value* values = leaf->buffer().data();
        bool is_filled = false;
        for (unsigned offset = 0; offset < voxels; ++offset)
            is_filled |= store(values[offset], leaf->isValueOn(offset), swap_x_and_z(offset));
        node.origin = leaf->origin();
        if (is_filled) visitor(node);
    }

    auto tile = grid.tree().cbeginValueAll();
    for (tile.setMaxDepth(tile.getLeafDepth() - 1); tile; ++tile) {
        if (!(tile.isValueOn() || record.is_level_set) || !store(*tile, tile.isValueOn(), 0)) continue;
        for (auto& component : node.values) component.fill(component[0]);
        node.origin = tile.getCoord();
        node.side = int64_t{1} << std::array{0, 3, 7, 12}[tile.getLevel()];
        visitor(node);
    }
}

/// Sets `record.components`, and visits nothing if that is 0.
void visit_nodes(const openvdb::GridBase& grid, GridRecord& record, const NodeVisitor& visitor) {
    const auto visit_as = [&]<class Grid>() {
        if (!grid.isType<Grid>()) return;
        record.components = openvdb::VecTraits<typename Grid::ValueType>::Size;
        visit_nodes<Grid>(static_cast<const Grid&>(grid), record, visitor);
    };
    visit_as.operator()<openvdb::FloatGrid>();
    visit_as.operator()<openvdb::DoubleGrid>();
    visit_as.operator()<openvdb::Vec3SGrid>();
    visit_as.operator()<openvdb::Vec3DGrid>();
}

GridRecord describe(const openvdb::GridBase& grid) {
    GridRecord record{};
    copy_text(grid.getName(), record.name);
    copy_text(grid.valueType(), record.value_type);
    record.is_level_set = grid.getGridClass() == openvdb::GRID_LEVEL_SET;
    record.is_affine = grid.transform().isLinear();
    const openvdb::Mat4d matrix = grid.transform().baseMap()->getAffineMap()->getMat4();
    std::copy_n(matrix.asPointer(), record.transform.size(), record.transform.begin());
    record.min.fill(INT64_MAX);
    record.max.fill(INT64_MIN);
    visit_nodes(grid, record, [&](const Node& node) {
        const auto bricks_along = static_cast<uint64_t>(node.side / side);
        record.brick_count += bricks_along * bricks_along * bricks_along;
        // For each axis, a bit for each of its 8 layers that holds something.
        std::array<unsigned, 3> layers{};
        for (unsigned offset = 0; offset < voxels; ++offset) {
            if (node.values[0][offset] == 0 && node.values[1][offset] == 0 && node.values[2][offset] == 0) continue;
            for (unsigned axis = 0; axis < 3; ++axis) layers[axis] |= 1U << (offset >> 3 * axis & 7U);
        }
        for (unsigned axis = 0; axis < 3; ++axis) {
            const int64_t low = node.origin[axis];
            record.min[axis] = std::min(record.min[axis], low + std::countr_zero(layers[axis]));
            record.max[axis] =
                std::max(record.max[axis], low + node.side - 1 - std::countl_zero(static_cast<uint8_t>(layers[axis])));
        }
    });
    return record;
}

void send_bricks(const openvdb::GridBase& grid, GridRecord record) {
    visit_nodes(grid, record, [&](const Node& node) {
        const auto along = static_cast<int>(node.side / side);
        for (int brick = 0; brick < along * along * along; ++brick) {
            const BrickOrigin origin{node.origin.x() + side * (brick % along),
                                     node.origin.y() + side * (brick / along % along),
                                     node.origin.z() + side * (brick / along / along)};
            send(&origin, sizeof origin);
            send(node.values.data(), record.components * sizeof node.values[0]);
        }
    });
}

void read_file(const char* path) {
    std::ifstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);  // The library itself would read on past the end.
    openvdb::io::Stream stream(file, false);
    const openvdb::GridPtrVecPtr grids = stream.getGrids();

    FileRecord header{.grid_count = grids->size(), .material = {}};
    if (const auto material = stream.getMetadata()->getMetadata<openvdb::StringMetadata>(material_key))
        copy_text(material->value(), header.material);
    std::vector<GridRecord> records;
    for (const openvdb::GridBase::Ptr& grid : *grids) records.push_back(describe(*grid));
    send(&header, sizeof header);
    send(records.data(), records.size() * sizeof(GridRecord));
    for (uint64_t index = 0;;) {
        receive(&index, sizeof index);
        if (index == end_of_file) return;
        send_bricks(*grids->at(index), records[index]);
    }
}

/// Grids come from the library's registry, which spares compiling all their virtual functions here.
template <class Grid>
openvdb::GridBase::Ptr receive_grid(const GridRecord& record) {
    using Value = typename Grid::ValueType;
    const openvdb::GridBase::Ptr grid = openvdb::GridBase::createGrid(Grid::gridType());
    auto& tree = static_cast<Grid&>(*grid).tree();
    BrickValues values{};
    for (uint64_t brick = 0; brick < record.brick_count; ++brick) {
        BrickOrigin origin{};
        receive(&origin, sizeof origin);
        receive(values.data(), record.components * sizeof values[0]);
        auto* leaf = tree.root().touchLeaf({origin[0], origin[1], origin[2]});
        for (unsigned offset = 0; offset < voxels; ++offset) {
            Value value(values[0][offset]);
            if constexpr (openvdb::VecTraits<Value>::IsVec) value = {value[0], values[1][offset], values[2][offset]};
            if (value != Value(0)) leaf->setValueOn(swap_x_and_z(offset), value);
        }
    }
    return grid;
}

/// `io::Stream` leaves out the offsets by which other programs load one grid at a time, and `io::File` takes a path.
struct SeekableArchive : openvdb::io::Archive {
    std::string bytes_of(const openvdb::GridCPtrVec& grids, const openvdb::MetaMap& metadata) const {
        std::ostringstream bytes(std::ios::binary);
        bytes.exceptions(std::ios::badbit);
        write(bytes, grids, true, metadata);
        return std::move(bytes).str();
    }
};

void write_file() {
    FileRecord header{};
    receive(&header, sizeof header);
    openvdb::GridCPtrVec grids;
    for (uint64_t index = 0; index < header.grid_count; ++index) {
        GridRecord record{};
        receive(&record, sizeof record);
        const openvdb::GridBase::Ptr grid = record.components == 1 ? receive_grid<openvdb::FloatGrid>(record)
                                                                   : receive_grid<openvdb::Vec3SGrid>(record);
        grid->setName(record.name.data());
        grid->setTransform(openvdb::math::Transform::createLinearTransform(openvdb::Mat4d(record.transform.data())));
        if (record.components == 1) grid->setGridClass(openvdb::GRID_FOG_VOLUME);
        if (grid->getName() == "velocity") grid->setVectorType(openvdb::VEC_CONTRAVARIANT_RELATIVE);
        grids.push_back(grid);
    }
    openvdb::MetaMap metadata;
    metadata.insertMeta("creator", openvdb::StringMetadata("Plume"));
    metadata.insertMeta(material_key, openvdb::StringMetadata(header.material.data()));
    const std::string bytes = SeekableArchive().bytes_of(grids, metadata);
    const uint64_t size = bytes.size();
    send(&size, sizeof size);
    send(bytes.data(), bytes.size());
}

void set_limit(int resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(value, limit.rlim_max);
    setrlimit(resource, &limit);
}

[[noreturn]] void serve() {
    for (Request request{};; malloc_trim(0)) {
        receive(&request, sizeof request);
        const bool reads = request.kind == Request::read;
        set_limit(RLIMIT_DATA, reads ? request.max_bytes : RLIM_INFINITY);
        set_limit(RLIMIT_CPU, reads ? std::clock() / CLOCKS_PER_SEC + request.max_cpu_seconds : RLIM_INFINITY);
        reads ? read_file(request.path.data()) : write_file();
    }
}

Status run() {
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    set_limit(RLIMIT_CORE, 0);
    try {
        openvdb::initialize();
        serve();
    } catch (const std::ios::failure&) {
        return truncated;
    } catch (const std::bad_alloc&) {
        return out_of_memory;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "\n%.200s", error.what());
    }
    return failed;
}

}  // namespace
}  // namespace plume::vdb

int main() {
    _exit(plume::vdb::run());
}
