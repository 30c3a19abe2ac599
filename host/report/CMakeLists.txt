find_package(nlohmann_json REQUIRED)

starling_add_layer(report json.cpp report.cpp text.cpp LINK nlohmann_json::nlohmann_json)
