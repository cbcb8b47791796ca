plume_module(job)
target_link_libraries(plume_job PUBLIC plume_scene plume_gl plume_media)

if(TARGET job_tests)
    target_sources(job_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests/scene/support.cpp)
endif()
