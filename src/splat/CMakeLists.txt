plume_module(splat)
target_link_libraries(plume_splat PUBLIC plume_stage)

if(TARGET splat_tests)
    target_link_libraries(splat_tests PRIVATE plume_raster)
endif()
