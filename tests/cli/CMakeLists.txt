find_package(Boost REQUIRED COMPONENTS filesystem)
find_package(nlohmann_json REQUIRED)

starling_add_test(cli commands_test.cpp serve_test.cpp LINK Boost::filesystem nlohmann_json::nlohmann_json
  NEEDS starling_cli)
target_compile_definitions(cli_test PRIVATE STARLING_CMAKE="${CMAKE_COMMAND}")
