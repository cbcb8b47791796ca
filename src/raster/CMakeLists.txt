plume_module(raster)
target_link_libraries(plume_raster PUBLIC plume_splat)
