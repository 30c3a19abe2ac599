#pragma once

#include <filesystem>

namespace starling::formats {

/// The folder that holds libstarling. Cards, helper programs and data are found from there.
[[nodiscard]] std::filesystem::path library_folder();

}  // namespace starling::formats
