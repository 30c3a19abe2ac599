// An output that appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "host/formats/descriptor.hpp"

namespace starling::formats {

/// Writes to a temporary file, which commit() renames over `path`, or over what `path` links to. A pipe, a device or
/// standard output ("-") cannot be replaced, so commit() copies to it. Every failure is an InputError.
class AtomicFile {
 public:
  /// Fails now, not after a long job, if `path` cannot be written.
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  /// Without commit(), leaves everything as it was.
  ~AtomicFile();

  /// Buffered, so small pieces are cheap.
  void write(std::string_view bytes);
  void commit();

 private:
  void create_temporary(const std::filesystem::path& folder);
  void write_to(const Descriptor& descriptor, std::string_view bytes) const;
  void copy_to_stream();
  void replace_target();

  std::string name_;
  std::filesystem::path target_;  ///< The file to replace, unless `stream_` is open.
  Descriptor stream_;
  Descriptor temporary_;
  std::filesystem::path temporary_path_;  ///< Empty while the temporary file has no name.
  std::string buffer_;
};

}  // namespace starling::formats
