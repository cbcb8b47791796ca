#pragma once

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace plume {

/// Writes small glTF files. `json` starts as the given members, in which accessors are numbered as they are added.
class GltfBuilder {
public:
    explicit GltfBuilder(const std::string& members) : json(nlohmann::json::parse("{" + members + "}")) {}

    /// `type` is "SCALAR", "VEC2", "VEC3" or "VEC4".
    GltfBuilder& add(const std::string& type, const std::vector<float>& values) {
        const size_t width = type == "SCALAR" ? 1 : type.back() - '0';
        json["accessors"].push_back({{"bufferView", json["bufferViews"].size()},
                                     {"componentType", 5126},
                                     {"count", values.size() / width},
                                     {"type", type}});
        json["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", 4 * floats_.size()}, {"byteLength", 4 * values.size()}});
        floats_.insert(floats_.end(), values.begin(), values.end());
        return *this;
    }
    /// Two triangles that face +Z, from -1 to 1, and then their texture coordinates.
    GltfBuilder& add_square() {
        add("VEC3", {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0});
        return add("VEC2", {0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0});
    }

    void save(const std::filesystem::path& path) {
        const std::filesystem::path buffer = std::filesystem::path(path).replace_extension(".bin");
        json["asset"]["version"] = "2.0";
        if (!floats_.empty()) json["buffers"] = {{{"uri", buffer.filename()}, {"byteLength", 4 * floats_.size()}}};
        std::ofstream(buffer, std::ios::binary)
            .write(reinterpret_cast<const char*>(floats_.data()), std::ssize(floats_) * 4);
        std::ofstream(path) << json;
    }

    nlohmann::json json;

private:
    std::vector<float> floats_;
};

/// "Arm" turns a quarter about Y in each second, up to 2 s, at twice its size. "Tip" is 1 along its X, and holds a
/// square. "Camera" is 10 m up Z, with a field of view of 0.5 radians.
inline void save_turning_arm(const std::filesystem::path& path) {
    const float half = std::sqrt(0.5F);
    GltfBuilder(R"("nodes": [{"name": "Arm", "scale": [2, 2, 2], "children": [1]},
                             {"name": "Tip", "translation": [1, 0, 0], "scale": [0.1, 0.1, 0.1], "mesh": 0},
                             {"name": "Camera", "translation": [0, 0, 10], "camera": 0}],
                   "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}],
                   "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                   "animations": [{"name": "Turn", "samplers": [{"input": 2, "output": 3}],
                                   "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]}])")
        .add_square()
        .add("SCALAR", {0, 1, 2})
        .add("VEC4", {0, 0, 0, 1, 0, half, 0, half, 0, 1, 0, 0})
        .save(path);
}

}  // namespace plume
