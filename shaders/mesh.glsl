// Lights mesh particles as solid.glsl lights props, and merges them into the G-buffer. The includer defines
// `mesh_shadow_visibility` and `prop_shadow_visibility`: the fraction of the sun that each leaves at a position.
#include "camera.glsl"
#include "haze.glsl"
#include "lights.glsl"

uniform bool has_sky_gradient;
uniform float mesh_shadow_texel_size;

struct MeshSurface {
    vec3 position;
    vec3 normal;  // on the side of the eye
    vec3 albedo;
    vec3 emission;
    float gloss;
    float metal;     // 1 or 0
    float thinness;  // 1 for a mesh with no inside, which lets some light through
};

// Its part of each channel of the G-buffer, with the exposure and the haze applied.
struct MeshSample {
    vec3 static_light;
    vec3 sun_light;
    vec3 albedo;
};

// Sums over a pixel's four samples, each weighted by how much of it the world leaves in view.
struct MeshSums {
    vec3 static_light;
    vec3 sun_light;
    vec3 albedo;
    vec3 normal;
    float coverage;
    float depth;
    float nearest;
    float furthest;
};

vec3 diffuse_color(MeshSurface surface) {
    return surface.albedo * mix(1.0, 0.15, surface.metal);
}

// Schlick 1994.
vec3 specular_color(MeshSurface surface, float cosine) {
    float grazing = 1.0 - clamp(cosine, 0.0, 1.0);
    vec3 reflectance = mix(vec3(0.04), surface.albedo, surface.metal);
    return mix(reflectance, vec3(1.0), grazing * grazing * grazing * grazing * grazing);
}

// Lambert and normalized Blinn-Phong.
vec3 reflected_light(MeshSurface surface, vec3 towards_eye, vec3 towards_light) {
    const float translucency = 0.6;
    float cosine = dot(surface.normal, towards_light);
    vec3 halfway = normalize(towards_eye + towards_light + 1e-6);
    float shininess = exp2(3.0 + 7.0 * surface.gloss);
    float lobe = (shininess + 8.0) / 8.0 * pow(max(dot(surface.normal, halfway), 1e-6), shininess);
    float highlight = lobe * max(cosine, 0.0) * min(2.0 * surface.gloss + surface.metal, 1.0);
    return diffuse_color(surface) * max(cosine, -cosine * translucency * surface.thinness) +
           specular_color(surface, dot(halfway, towards_eye)) * highlight;
}

// What a mirror shows. A sharp horizon is what makes a surface look polished.
vec3 mirrored_radiance(vec3 direction, float gloss) {
    if (has_panorama_light) return panorama_ambient(direction);
    vec3 above = sky_irradiance;
    if (has_sky_gradient) above = max(above, mix(horizon, zenith, sqrt(max(direction.y, 0.0))));
    return mix(bounce_irradiance, above, clamp(0.5 + direction.y * (0.5 + 4.0 * gloss), 0.0, 1.0));
}

// `pane` is the radiance and the transmittance of any glass in front of it.
MeshSample shade_mesh(MeshSurface surface, vec4 pane) {
    vec3 ray = view_ray(surface.position);
    vec3 towards_eye = -normalize(ray);

    // The shadow map is coarser than the image, and may have a coarser mesh.
    vec3 sunward_normal = choose(dot(surface.normal, towards_sun) > 0.0, surface.normal, -surface.normal);
    vec3 biased = surface.position + 1.5 * mesh_shadow_texel_size * (towards_sun + sunward_normal);
    vec3 sun = sun_irradiance * reflected_light(surface, towards_eye, towards_sun) *
               (mesh_shadow_visibility(biased) * prop_shadow_visibility(biased));

    vec3 light = sun + surface.emission;
    light += diffuse_color(surface) * ambient_light(surface.normal, bounce_irradiance, 1.0);
    light += specular_color(surface, dot(surface.normal, towards_eye)) * max(surface.gloss, surface.metal) *
             mirrored_radiance(reflect(-towards_eye, surface.normal), surface.gloss);
    for (int index = 0; index < point_light_count; ++index) {
        vec3 towards_light;
        vec3 irradiance = point_light_irradiance(index, surface.position, towards_light);
        light += irradiance * reflected_light(surface, towards_eye, towards_light);
    }

    const float max_value = 65000.0;  // so that the sums stay within half floats
    float clear = haze_transmittance(length(ray));
    return MeshSample(min(gain * mix(haze_color, light, clear) * pane.a + pane.rgb, max_value),
                      min(sun * (gain * clear * pane.a), max_value),
                      surface.albedo * (mix(1.0, 0.5, surface.metal) * clear * pane.a));
}

// Changes a pixel's channels, as resolve.glsl describes them, from the world's alone.
void merge_meshes(vec2 pixel, MeshSums sums, inout vec4 static_light, inout vec4 sun_light, inout vec3 albedo,
                  inout vec3 normal, inout vec3 depths) {
    // Their shadow takes sunlight away, as the smoke's does in deferred lighting.
    float seen = choose(depths.y < 1.1 * depths.x, mix(depths.y, depths.x, depths.z), depths.x);
    vec4 blocked = sun_light * (1.0 - mesh_shadow_visibility(unproject(pixel, seen)));
    vec4 shadowed = vec4(max(static_light.rgb - blocked.rgb, 0.0), static_light.a * (1.0 - blocked.a));

    float weight = 1.0 / max(sums.coverage, 1.0);  // coplanar surfaces may both be counted
    float coverage = min(sums.coverage, 1.0);
    static_light = shadowed * (1.0 - coverage) + vec4(sums.static_light * weight, 0.0);
    sun_light = (sun_light - blocked) * vec4(vec3(1.0 - coverage), 1.0) + vec4(sums.sun_light * weight, 0.0);
    albedo = albedo * (1.0 - coverage) + sums.albedo * weight;
    normal = normal * (1.0 - coverage) + sums.normal * weight;

    float near_fraction = (sums.furthest - sums.depth * weight) / max(sums.furthest - sums.nearest, 1e-20);
    vec3 whole = vec3(sums.nearest, sums.furthest, clamp(near_fraction, 0.0, 1.0));
    float nearer_world = choose(sums.nearest < depths.x, 0.0, depths.z);
    vec3 partial = vec3(min(sums.nearest, depths.x), depths.y, coverage + nearer_world);
    depths = choose(coverage >= 1.0, whole, choose(coverage > 0.0, partial, depths));
}
