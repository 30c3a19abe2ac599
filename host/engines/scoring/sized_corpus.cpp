#include "host/engines/scoring/sized_corpus.hpp"

#include <algorithm>

#include "host/engines/scoring/words.hpp"

namespace starling::scoring {

bool SizedCorpus::read(WordBlock& block, std::size_t max_words) {
  const std::size_t room = start_block(block, max_words);
  std::size_t count = 0;
  for (; ended_ < documents_; ++ended_) {
    if (!left_in_document_) left_in_document_ = next_length();
    const std::uint64_t taken = std::min<std::uint64_t>(*left_in_document_, room - count);
    count += taken;
    *left_in_document_ -= taken;
    if (*left_in_document_ > 0) break;
    left_in_document_.reset();
    block.document_ends.push_back(count);
  }
  block.words = next_words(count, block.storage);
  return has_content(block);
}

double SizedCorpus::progress() const {
  return documents_ == 0 ? 1 : static_cast<double>(ended_) / static_cast<double>(documents_);
}

}  // namespace starling::scoring
