#include "host/formats/library_folder.hpp"

#include <dlfcn.h>

namespace starling::formats {

std::filesystem::path library_folder() {
  static const char inside_the_library = 0;
  Dl_info library{};
  dladdr(&inside_the_library, &library);
  return std::filesystem::weakly_canonical(library.dli_fname).parent_path();
}

}  // namespace starling::formats
