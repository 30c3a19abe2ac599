add_subdirectory(formats)
add_subdirectory(report)
add_subdirectory(engines/scoring)
