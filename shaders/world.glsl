// All of the world's shading, as one shader for the CPU back end.
#include "glass.glsl"
#include "materials.glsl"
#include "resolve.glsl"
