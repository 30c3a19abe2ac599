include(${PROJECT_SOURCE_DIR}/scripts/cmake/StarlingCases.cmake)

starling_add_layer(regress registry.cpp LINK ${CMAKE_DL_LIBS})
