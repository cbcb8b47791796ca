/// tinygltf parses the object model, but not the buffers: it rejects valid ones (longer than declared, or meshopt's
/// fallback with no URI), reads + in a URI as a space, and also searches the current folder.

#include "media/import/gltf/document.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/files.h"
#include "core/strings.h"
#include "media/import/gltf/compression.h"
#include "media/import/gltf/uri.h"
#include "media/import/little_endian.h"
#include "media/import/mesh_builder.h"

namespace plume::gltf {
namespace {

using Json = nlohmann::json;

struct Container {
    std::string_view json;
    std::string_view binary;  ///< A GLB's BIN chunk, which is buffer 0.
};

[[noreturn]] void fail_version(std::string_view version) {
    throw InputError(fmt::format("it is glTF {:.20}; export it as glTF 2.0", version));
}

/// A GLB is a header of 12 bytes, then chunks that each start with their length and type.
Container split_container(std::string_view bytes) {
    if (!bytes.starts_with("glTF")) return {bytes, {}};
    if (bytes.size() < 12) throw InputError("it is cut short");
    if (const auto version = load_little_endian<uint32_t>(&bytes[4]); version != 2)
        fail_version(std::to_string(version));
    const size_t length = load_little_endian<uint32_t>(&bytes[8]);
    if (length > bytes.size()) throw InputError("it is cut short");
    Container container;
    for (size_t offset = 12; offset + 8 <= length;) {
        const size_t size = load_little_endian<uint32_t>(&bytes[offset]);
        if (offset + 8 + size > length) throw InputError("it is cut short");
        const std::string_view type = bytes.substr(offset + 4, 4);
        if (type == "JSON") container.json = bytes.substr(offset + 8, size);
        if (type == std::string_view("BIN\0", 4)) container.binary = bytes.substr(offset + 8, size);
        offset += 8 + size;
    }
    return container;
}

/// The specification lets an integer be written as 1.0 or 1e3, which tinygltf would pass over. The limit on depth
/// protects its recursion, and this one.
void normalize_integers(Json& value, int depth) {
    if (depth > 200) throw InputError("its JSON is nested more than 200 deep");
    if (value.is_structured()) {
        for (Json& child : value) normalize_integers(child, depth + 1);
    } else if (value.is_number_float()) {
        const auto number = value.get<double>();
        if (number == std::floor(number) && std::abs(number) <= INT32_MAX) value = static_cast<int>(number);
    }
}

/// A parsed value takes a hundred times the room of its text. Each follows one of these marks, so this is a bound.
void check_value_count(std::string_view json) {
    constexpr ptrdiff_t max_values = 5'000'000;
    if (std::ranges::count_if(json, [](char mark) { return mark == ',' || mark == '[' || mark == '{'; }) > max_values)
        throw InputError(fmt::format("its JSON has over {} million values; export less of it", max_values / 1'000'000));
}

void check_list_lengths(const Json& root) {
    for (const auto& [name, list] : root.items()) {
        const size_t limit = name == "buffers" || name == "images" ? 10'000 : 500'000;
        if (list.size() > limit)
            throw InputError(fmt::format("it has {} {:.40}, and the limit is {}", list.size(), name, limit));
    }
}

bool is_supported_extension(std::string_view name) {
    constexpr std::array implemented{"KHR_mesh_quantization", draco_extension, meshopt_extension,
                                     "EXT_mesh_gpu_instancing", "KHR_node_visibility"};
    // These change neither the geometry nor the rest pose.
    constexpr std::array ignored_prefixes{"KHR_materials_", "KHR_texture_",          "EXT_texture_",
                                          "MSFT_texture_",  "KHR_lights_",           "EXT_lights_",
                                          "KHR_xmp",        "KHR_animation_pointer", "KHR_techniques_webgl"};
    return std::ranges::find(implemented, name) != implemented.end() ||
           std::ranges::any_of(ignored_prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

void check_requirements(const Json& root) {
    const Json::json_pointer version_path("/asset/version");
    if (!root.contains(version_path)) throw InputError("it is no glTF file: it has no asset.version");
    const auto version = root.at(version_path).get<std::string>();
    if (!version.starts_with("2.") && version != "2") fail_version(version);
    if (const std::string needed = root.at("asset").value("minVersion", "2.0"); needed != "2.0") fail_version(needed);

    std::vector<std::string> unsupported = root.value("extensionsRequired", std::vector<std::string>());
    std::erase_if(unsupported, is_supported_extension);
    if (unsupported.empty()) return;
    throw InputError(fmt::format("it requires {:.200}, which Plume does not support; export it without",
                                 prose_list(unsupported, "and")));
}

void add_unique(std::vector<std::filesystem::path>& files, const std::filesystem::path& file) {
    // As strings, which compare far faster than paths.
    if (std::ranges::find(files, file.native(), &std::filesystem::path::native) == files.end()) files.push_back(file);
}

std::vector<unsigned char> load_buffer(const Json& buffer, std::string_view embedded,
                                       const std::filesystem::path& folder, ImportReport& report) {
    const std::string uri = buffer.value("uri", "");
    if (uri.empty()) return {embedded.begin(), embedded.end()};
    if (is_data_uri(uri)) return decode_data_uri(uri);
    const std::optional<std::filesystem::path> path = resolve_file_uri(uri, folder);
    if (buffer.value(Json::json_pointer(fmt::format("/extensions/{}/fallback", meshopt_extension)), false)) {
        if (path) add_unique(report.unread_files, *path);
        return {};
    }
    if (!path) throw InputError(fmt::format("its buffer {:.200} is not a local file", uri));
    add_unique(report.referenced_files, *path);
    try {
        const std::string bytes = read_file(*path, max_mesh_mebibytes);
        return {bytes.begin(), bytes.end()};
    } catch (const InputError& cause) {
        throw InputError(fmt::format("its buffer {}: {}", path->string(), cause.what()));
    }
}

std::vector<tinygltf::Buffer> load_buffers(const Json& descriptions, std::string_view binary_chunk,
                                           const std::filesystem::path& folder, ImportReport& report) {
    std::vector<tinygltf::Buffer> buffers;
    size_t total = 0;
    for (const Json& description : descriptions) {
        std::vector<unsigned char> data = load_buffer(description, buffers.empty() ? binary_chunk : "", folder, report);
        const size_t length = description.value("byteLength", data.size());
        // One with no data, such as a fallback, is an error only if it is read.
        if (!data.empty() && data.size() < length) {
            throw InputError(
                fmt::format("its buffer {} is cut short: it has {} of {} bytes", buffers.size(), data.size(), length));
        }
        total += data.size();
        if (total > max_mesh_mebibytes << 20U) {
            throw InputError(fmt::format("its buffers are larger than {} MiB", max_mesh_mebibytes));
        }
        buffers.emplace_back().data = std::move(data);
    }
    return buffers;
}

Document parse_object_model(Json root) {
    // tinygltf rejects indices with no buffer view, as Draco's and sparse ones are, so those borrow one for now.
    const auto placeholder = static_cast<int>(root["bufferViews"].size());
    root["bufferViews"].push_back({{"buffer", 0}, {"byteLength", 1}});
    std::vector<size_t> viewless;
    for (size_t index = 0; index < root["accessors"].size(); ++index) {
        if (root["accessors"][index].emplace("bufferView", placeholder).second) viewless.push_back(index);
    }

    const std::string text = root.dump();
    Document document;
    std::string error;
    std::string warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&document, &error, &warning, text.data(),
                                                  static_cast<unsigned>(text.size()), "")) {
        throw InputError(fmt::format("it is not valid glTF ({:.200})", error.substr(0, error.find('\n'))));
    }
    document.bufferViews.pop_back();
    for (const size_t index : viewless) document.accessors[index].bufferView = -1;
    return document;
}

}  // namespace

Document parse_document(std::string_view bytes, const std::filesystem::path& folder, ImportReport& report) {
    const Container container = split_container(bytes);
    check_value_count(container.json);
    try {
        Json root = Json::parse(container.json);
        normalize_integers(root, 0);
        check_requirements(root);
        check_list_lengths(root);
        std::vector<tinygltf::Image> images;
        for (const Json& image : std::exchange(root["images"], {})) {
            images.emplace_back().uri = image.value("uri", "");
            images.back().bufferView = image.value("bufferView", -1);
            if (const auto path = resolve_file_uri(image.value("uri", ""), folder))
                add_unique(report.unread_files, *path);
        }
        auto buffers = load_buffers(std::exchange(root["buffers"], {}), container.binary, folder, report);
        Document document = parse_object_model(std::move(root));
        document.buffers = std::move(buffers);
        document.images = std::move(images);
        decompress_meshopt(document);
        decompress_draco(document);
        return document;
    } catch (const Json::parse_error& error) {
        throw InputError(fmt::format("it is cut short, or no glTF file: its JSON is malformed at byte {}", error.byte));
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw InputError(fmt::format("it is not valid glTF ({:.200})", message.substr(message.find(' ') + 1)));
    }
}

}  // namespace plume::gltf
