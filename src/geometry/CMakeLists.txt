find_package(meshoptimizer REQUIRED)

plume_module(geometry)
target_link_libraries(plume_geometry PUBLIC plume_core PRIVATE meshoptimizer::meshoptimizer)
