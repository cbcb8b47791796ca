#pragma once

#include <gmock/gmock.h>

#include "core/errors.h"
#include "media/import/mesh_loader.h"
#include "support/files.h"

namespace plume {

class MeshFixture : public InEmptyFolder {
protected:
    TriangleMesh read(const std::string& name, std::string_view bytes) {
        save(name, bytes);
        report = {};
        return load_mesh(name, &report);
    }

    std::string error_of(const std::string& name, std::string_view bytes) {
        return thrown_message<InputError>([&] { read(name, bytes); });
    }

    /// Summed as vectors, so a triangle with the wrong winding subtracts.
    static Vec3 total_area_vector(const TriangleMesh& mesh) {
        Vec3 sum(0.0);
        for (const auto& [a, b, c] : mesh.triangles) {
            sum += 0.5 * glm::cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]);
        }
        return sum;
    }

    template <class Number>
    static std::string to_bytes(const std::vector<Number>& numbers) {
        return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
    }

    ImportReport report;
};

}  // namespace plume
