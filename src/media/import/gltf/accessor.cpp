#include "media/import/gltf/accessor.h"

#include <algorithm>
#include <limits>

#include "media/import/little_endian.h"
#include "media/import/mesh_builder.h"

namespace plume::gltf {
namespace {

/// Where an array's elements are in a buffer view, and how they are stored.
struct ArrayLayout {
    int view;
    size_t offset;
    size_t count;
    size_t components;
    int component_type;
    bool normalized;
};

template <class Component>
std::vector<double> read_components(const Document& document, const ArrayLayout& array) {
    const std::span<const unsigned char> bytes = view_bytes(document, array.view);
    const size_t element_size = array.components * sizeof(Component);
    const size_t view_stride = document.bufferViews[array.view].byteStride;
    const size_t stride = view_stride > 0 ? view_stride : element_size;
    if (stride < element_size) throw InputError(fmt::format("buffer view {} has too small a byteStride", array.view));
    if (array.count == 0) return {};
    if (array.offset > bytes.size() || (array.count - 1) * stride + element_size > bytes.size() - array.offset) {
        throw InputError(fmt::format("an accessor runs past the end of buffer view {}", array.view));
    }
    std::vector<double> values;
    values.reserve(array.count * array.components);
    for (size_t element = 0; element < array.count; ++element) {
        for (size_t offset = 0; offset < element_size; offset += sizeof(Component)) {
            values.push_back(load_little_endian<Component>(&bytes[array.offset + element * stride + offset]));
        }
    }
    if (array.normalized && std::numeric_limits<Component>::is_integer) {
        for (double& value : values) value = std::max(value / std::numeric_limits<Component>::max(), -1.0);
    }
    return values;
}

std::vector<double> read_array(const Document& document, const ArrayLayout& array) {
    switch (array.component_type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return read_components<int8_t>(document, array);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return read_components<uint8_t>(document, array);
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return read_components<int16_t>(document, array);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return read_components<uint16_t>(document, array);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
            return read_components<uint32_t>(document, array);
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return read_components<float>(document, array);
        default:
            throw InputError(fmt::format("an accessor has the unknown componentType {}", array.component_type));
    }
}

void substitute_sparse(const Document& document, const tinygltf::Accessor& accessor, size_t components,
                       std::vector<double>& values) {
    const auto& sparse = accessor.sparse;
    const auto count = static_cast<size_t>(sparse.count);
    if (count > accessor.count) throw InputError("a sparse accessor replaces more elements than it has");
    const std::vector<double> indices =
        read_array(document, {sparse.indices.bufferView, static_cast<size_t>(sparse.indices.byteOffset), count, 1,
                              sparse.indices.componentType, false});
    const std::vector<double> replacements =
        read_array(document, {sparse.values.bufferView, static_cast<size_t>(sparse.values.byteOffset), count,
                              components, accessor.componentType, accessor.normalized});
    for (size_t i = 0; i < count; ++i) {
        if (!(indices[i] >= 0 && indices[i] < static_cast<double>(accessor.count))) {
            throw InputError(fmt::format("a sparse accessor names element {} of {}", indices[i], accessor.count));
        }
        std::copy_n(&replacements[i * components], components, &values[static_cast<size_t>(indices[i]) * components]);
    }
}

}  // namespace

std::span<const unsigned char> buffer_range(const Document& document, int buffer, size_t offset, size_t length) {
    const std::span<const unsigned char> bytes = item_at(document.buffers, buffer, "buffer").data;
    if (bytes.empty()) throw InputError(fmt::format("its buffer {} has no data", buffer));
    if (offset > bytes.size() || length > bytes.size() - offset) {
        throw InputError(fmt::format("a buffer view runs past the end of buffer {}", buffer));
    }
    return bytes.subspan(offset, length);
}

std::span<const unsigned char> view_bytes(const Document& document, int view) {
    const tinygltf::BufferView& range = item_at(document.bufferViews, view, "buffer view");
    return buffer_range(document, range.buffer, range.byteOffset, range.byteLength);
}

std::vector<double> read_accessor(const Document& document, int index, int type) {
    const tinygltf::Accessor& accessor = item_at(document.accessors, index, "accessor");
    if (accessor.type != type) throw InputError(fmt::format("accessor {} has the wrong type for its use", index));
    const auto components = static_cast<size_t>(tinygltf::GetNumComponentsInType(static_cast<uint32_t>(type)));
    if (accessor.count > (max_mesh_mebibytes << 20U) / sizeof(double) / components) {
        throw InputError(fmt::format("accessor {} has {} elements, which is too many", index, accessor.count));
    }
    std::vector<double> values = accessor.bufferView < 0
                                     ? std::vector<double>(accessor.count * components)
                                     : read_array(document, {accessor.bufferView, accessor.byteOffset, accessor.count,
                                                             components, accessor.componentType, accessor.normalized});
    if (accessor.sparse.isSparse) substitute_sparse(document, accessor, components, values);
    return values;
}

std::vector<uint32_t> read_indices(const Document& document, int index, int type) {
    const std::vector<double> values = read_accessor(document, index, type);
    std::vector<uint32_t> indices;
    indices.reserve(values.size());
    for (const double value : values) {
        if (!(value >= 0 && value <= UINT32_MAX) || static_cast<uint32_t>(value) != value) {
            throw InputError(fmt::format("accessor {} must hold unsigned integers", index));
        }
        indices.push_back(static_cast<uint32_t>(value));
    }
    return indices;
}

}  // namespace plume::gltf
