// One volume's channels and material, as `GpuVoxels` sends them.
#include "emission.glsl"

uniform usamplerBuffer voxel_data;  // four floats in a texel; each brick has one channel after another
uniform int first_voxel_texel;
uniform int channel_count;

uniform vec3 material_albedo;
uniform float density_scale;
uniform vec3 material_sheet;
uniform mat4 material_glow;

VolumeMaterial volume_material() {
    return VolumeMaterial(material_sheet.x, material_sheet.y, material_sheet.z, mat3(material_glow));
}

// 0 for an index of -1, or a channel that the volume lacks.
float voxel_value(int index, int channel) {
    if (index < 0 || channel >= channel_count) return 0.0;
    int word = (index / BRICK_VOXELS * channel_count + channel) * BRICK_VOXELS + index % BRICK_VOXELS;
    return uintBitsToFloat(texelFetch(voxel_data, first_voxel_texel + (word >> 2))[word & 3]);
}
