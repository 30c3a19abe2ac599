#include <fmt/compile.h>
#include <fmt/format.h>

#include "host/engines/scoring/words.hpp"
#include "host/formats/atomic_file.hpp"
#include "host/formats/csv.hpp"
#include "starling/scoring.hpp"

namespace starling {

class FlagWriter::Rows {
 public:
  Rows(const std::filesystem::path& path, const Corpus& corpus) : file_(path), corpus_(corpus) {
    file_.write("doc,position,flag\n");
  }

  void add(const WordBlock& block, std::span<const std::uint32_t> hits) {
    flags_.assign(block.words.size(), '0');
    for (const std::uint32_t hit : hits) {
      if (hit >= flags_.size()) scoring::throw_stray_hit(hit, block);
      flags_[hit] = '1';
    }
    const std::string_view flags = flags_;
    std::size_t begin = 0;
    for (const std::uint32_t end : block.document_ends) {
      write(flags.substr(begin, end - begin));
      begin = end;
      ++document_;
      position_ = 0;
    }
    write(flags.substr(begin));
  }

  void commit() { file_.commit(); }

 private:
  void write(std::string_view flags) {
    constexpr std::size_t kRoomAfterName = 32;
    if (flags.empty()) return;
    std::string row = formats::csv_cell(corpus_.document_name(document_));
    const std::size_t name_size = row.size();
    row.resize(name_size + kRoomAfterName);
    for (const char flag : flags) {
      char* const end = fmt::format_to(row.data() + name_size, FMT_COMPILE(",{},{}\n"), position_++, flag);
      file_.write({row.data(), end});
    }
  }

  formats::AtomicFile file_;
  const Corpus& corpus_;
  std::string flags_;
  std::size_t document_ = 0;
  std::uint64_t position_ = 0;
};

FlagWriter::FlagWriter(const std::filesystem::path& path, const Corpus& corpus)
    : rows_(std::make_unique<Rows>(path, corpus)) {}
FlagWriter::~FlagWriter() = default;

void FlagWriter::add(const WordBlock& block, std::span<const std::uint32_t> hits) { rows_->add(block, hits); }
void FlagWriter::commit() { rows_->commit(); }

}  // namespace starling
