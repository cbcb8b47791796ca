find_package(nlohmann_json REQUIRED)

plume_room(scene)
target_link_libraries(plume_scene PUBLIC plume_render PRIVATE plume_media nlohmann_json::nlohmann_json)
