#include "media/import/gltf/compression.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "media/import/gltf/accessor.h"
#include "media/import/mesh_builder.h"

namespace plume::gltf {
namespace {

/// Allocates decompressed data, within the limit on a mesh's size.
class DecodeBudget {
public:
    std::vector<unsigned char> allocate(size_t size) {
        if (size > remaining_) throw InputError(fmt::format("it decompresses to more than {} MiB", max_mesh_mebibytes));
        remaining_ -= size;
        return std::vector<unsigned char>(size);
    }

private:
    size_t remaining_ = max_mesh_mebibytes << 20U;
};

/// Points `view` at a new buffer.
void store_in_view(Document& document, std::vector<unsigned char> bytes, tinygltf::BufferView& view) {
    view.buffer = static_cast<int>(document.buffers.size());
    view.byteOffset = 0;
    view.byteLength = bytes.size();
    document.buffers.emplace_back().data = std::move(bytes);
}

std::string string_member(const tinygltf::Value& object, const std::string& name) {
    const tinygltf::Value& value = member_of(object, name);
    return value.IsString() ? value.Get<std::string>() : "";
}

// meshoptimizer asserts the limits on stride and count, so these two check them first.

bool decode_meshopt_stream(std::string_view mode, std::span<const unsigned char> source, size_t count, size_t stride,
                           void* target) {
    if (mode == "ATTRIBUTES") {
        return stride % 4 == 0 && stride <= 256 &&
               meshopt_decodeVertexBuffer(target, count, stride, source.data(), source.size()) == 0;
    }
    if (stride != 2 && stride != 4) return false;
    if (mode == "INDICES") return meshopt_decodeIndexSequence(target, count, stride, source.data(), source.size()) == 0;
    return mode == "TRIANGLES" && count % 3 == 0 &&
           meshopt_decodeIndexBuffer(target, count, stride, source.data(), source.size()) == 0;
}

bool apply_meshopt_filter(std::string_view filter, size_t count, size_t stride, void* data) {
    if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(data, count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(data, count, stride);
    } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(data, count, stride);
    } else {
        return filter.empty() || filter == "NONE";
    }
    return true;
}

/// Returns the index of a new accessor like `accessor`, over `bytes`.
int add_accessor(Document& document, tinygltf::Accessor accessor, std::vector<unsigned char> bytes) {
    accessor.bufferView = static_cast<int>(document.bufferViews.size());
    accessor.byteOffset = 0;
    store_in_view(document, std::move(bytes), document.bufferViews.emplace_back());
    document.accessors.push_back(std::move(accessor));
    return static_cast<int>(document.accessors.size()) - 1;
}

int add_draco_indices(Document& document, const draco::Mesh& mesh, DecodeBudget& budget) {
    tinygltf::Accessor accessor;
    accessor.type = TINYGLTF_TYPE_SCALAR;
    accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    accessor.count = size_t{3} * mesh.num_faces();
    std::vector<unsigned char> bytes = budget.allocate(sizeof(uint32_t) * accessor.count);
    for (size_t corner = 0; corner < accessor.count; ++corner) {
        const uint32_t index = mesh.face(draco::FaceIndex(static_cast<uint32_t>(corner / 3)))[corner % 3].value();
        std::memcpy(&bytes[sizeof index * corner], &index, sizeof index);
    }
    return add_accessor(document, std::move(accessor), std::move(bytes));
}

int component_type_of(const draco::PointAttribute& attribute) {
    switch (attribute.data_type()) {
        case draco::DT_INT8:
            return TINYGLTF_COMPONENT_TYPE_BYTE;
        case draco::DT_UINT8:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
        case draco::DT_INT16:
            return TINYGLTF_COMPONENT_TYPE_SHORT;
        case draco::DT_UINT16:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
        case draco::DT_UINT32:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
        case draco::DT_FLOAT32:
            return TINYGLTF_COMPONENT_TYPE_FLOAT;
        default:
            return -1;  // which is an error if the accessor is read
    }
}

int add_draco_attribute(Document& document, const draco::Mesh& mesh, int id, tinygltf::Accessor accessor,
                        DecodeBudget& budget) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<uint32_t>(id));
    if (attribute == nullptr) throw InputError(fmt::format("its Draco data lacks attribute {}", id));
    if (attribute->num_components() != tinygltf::GetNumComponentsInType(static_cast<uint32_t>(accessor.type))) {
        accessor.type = -1;  // which is an error if the accessor is read
    }
    accessor.componentType = component_type_of(*attribute);
    accessor.count = mesh.num_points();
    const auto stride = static_cast<size_t>(attribute->byte_stride());
    std::vector<unsigned char> bytes = budget.allocate(stride * accessor.count);
    for (uint32_t point = 0; point < mesh.num_points(); ++point) {
        attribute->GetMappedValue(draco::PointIndex(point), &bytes[stride * point]);
    }
    return add_accessor(document, std::move(accessor), std::move(bytes));
}

void decompress_draco_primitive(Document& document, const tinygltf::Value& extension, tinygltf::Primitive& primitive,
                                DecodeBudget& budget) {
    const std::span<const unsigned char> source = view_bytes(document, integer_member(extension, "bufferView"));
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(source.data()), source.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) throw InputError(fmt::format("its Draco data is damaged ({})", decoded.status().error_msg()));
    const draco::Mesh& mesh = *decoded.value();

    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.indices = add_draco_indices(document, mesh, budget);
    for (auto& [name, accessor] : primitive.attributes) {
        const int id = integer_member(member_of(extension, "attributes"), name);
        if (id < 0) continue;
        accessor = add_draco_attribute(document, mesh, id, item_at(document.accessors, accessor, "accessor"), budget);
    }
}

}  // namespace

void decompress_meshopt(Document& document) {
    DecodeBudget budget;
    for (tinygltf::BufferView& view : document.bufferViews) {
        const tinygltf::Value* extension = find_extension(view.extensions, meshopt_extension);
        if (extension == nullptr) continue;
        const auto size_member = [&](const char* name) -> size_t {
            return std::max(integer_member(*extension, name), 0);
        };
        const size_t count = size_member("count");
        const size_t stride = size_member("byteStride");
        const std::span<const unsigned char> source = buffer_range(
            document, integer_member(*extension, "buffer"), size_member("byteOffset"), size_member("byteLength"));
        std::vector<unsigned char> bytes = budget.allocate(count * stride);
        if (bytes.empty() ||
            !decode_meshopt_stream(string_member(*extension, "mode"), source, count, stride, bytes.data()) ||
            !apply_meshopt_filter(string_member(*extension, "filter"), count, stride, bytes.data())) {
            throw InputError("its meshopt data is damaged");
        }
        store_in_view(document, std::move(bytes), view);
    }
}

void decompress_draco(Document& document) {
    DecodeBudget budget;
    for (tinygltf::Mesh& mesh : document.meshes) {
        for (tinygltf::Primitive& primitive : mesh.primitives) {
            const tinygltf::Value* extension = find_extension(primitive.extensions, draco_extension);
            if (extension == nullptr || primitive.mode < TINYGLTF_MODE_TRIANGLES) continue;  // points and lines
            decompress_draco_primitive(document, *extension, primitive, budget);
        }
    }
}

}  // namespace plume::gltf
