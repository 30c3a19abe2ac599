#include "host/formats/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include "host/formats/quote.hpp"
#include "starling/error.hpp"

namespace starling::formats {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kAlignment = 64;
constexpr std::size_t kMaxHeaderBytes = 1 << 20;

/// Reads the Python dictionary literal that describes the array.
class HeaderParser {
 public:
  HeaderParser(std::string_view text, const NpyReader& reader) : rest_(text), reader_(reader) {}

  NpyHeader parse() {
    std::set<std::string_view> keys;
    parse_list("{", "}", [&] {
      const std::string_view key = parse_string();
      keys.insert(key);
      expect(":");
      if (key == "descr") {
        parse_type();
      } else if (key == "fortran_order") {
        header_.fortran_order = accept("True");
        if (!header_.fortran_order) expect("False");
      } else if (key == "shape") {
        header_.shape.clear();
        parse_list("(", ")", [&] { header_.shape.push_back(parse_size()); });
      } else {
        reader_.fail("the header has the unknown key " + quote(key));
      }
    });
    if (keys.size() != 3) reader_.fail("the header lacks one of descr, fortran_order and shape");
    return header_;
  }

 private:
  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) malformed();
  }

  [[noreturn]] void malformed() const { reader_.fail("the header is malformed at " + quote(rest_)); }

  void parse_list(std::string_view open, std::string_view close, const std::function<void()>& parse_item) {
    expect(open);
    while (!accept(close)) {
      parse_item();
      if (!accept(",")) return expect(close);
    }
  }

  std::string_view parse_string() {
    const bool is_double = accept("\"");
    if (!is_double) expect("'");
    const std::size_t end = rest_.find(is_double ? '"' : '\'');
    if (end == std::string_view::npos) malformed();
    return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
  }

  std::uint64_t parse_size() {
    std::uint64_t size = 0;
    const auto [stop, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), size);
    if (error != std::errc()) malformed();
    rest_.remove_prefix(stop - rest_.data());
    accept("L");  // Python 2 wrote long integers so.
    return size;
  }

  void parse_type() {
    if (accept("[")) reader_.fail("the array holds records; save a plain array of numbers");
    const std::string_view descr = parse_string();
    const std::string_view type = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
    const std::set<std::string_view> known = {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"};
    if (!known.contains(type)) {
      reader_.fail(fmt::format("the element type {} is not an integer or a float of up to 64 bits", quote(descr)));
    }
    header_.kind = static_cast<NpyHeader::Kind>(type[0]);
    header_.item_bytes = type[1] - '0';
    header_.byte_order = descr[0] == '>'   ? std::endian::big
                         : descr[0] == '<' ? std::endian::little
                                           : std::endian::native;
  }

  std::string_view rest_;
  const NpyReader& reader_;
  NpyHeader header_;
};

template <std::size_t kItemBytes>
void reverse_items(std::span<std::byte> bytes) {
  for (auto item = bytes.begin(); item != bytes.end(); item += kItemBytes) std::reverse(item, item + kItemBytes);
}

template <typename Stored>
void read_widened(NpyReader& reader, std::span<std::uint64_t> numbers, std::uint64_t max) {
  const std::uint64_t first = reader.header().elements() - reader.remaining();
  std::vector<Stored> stored(numbers.size());
  reader.read(std::as_writable_bytes(std::span(stored)));
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (std::cmp_less(stored[i], 0) || std::cmp_greater(stored[i], max)) {
      reader.fail(fmt::format("element {} is {}, outside 0 to {}", first + i, stored[i], max));
    }
    numbers[i] = static_cast<std::make_unsigned_t<Stored>>(stored[i]);
  }
}

}  // namespace

std::uint64_t NpyHeader::elements() const {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
}

std::string encode_npy_header(const NpyHeader& header) {
  const char order = header.item_bytes == 1 ? '|' : header.byte_order == std::endian::big ? '>' : '<';
  std::string text =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': {}, 'shape': ({}{}), }}", order,
                  static_cast<char>(header.kind), header.item_bytes, header.fortran_order ? "True" : "False",
                  fmt::join(header.shape, ", "), header.shape.size() == 1 ? "," : "");
  const std::size_t unpadded = kMagic.size() + 4 + text.size() + 1;
  text.append((kAlignment - unpadded % kAlignment) % kAlignment, ' ').append("\n");
  // Version 1.0 has room for any array without records.
  return std::string(kMagic) + '\1' + '\0' + static_cast<char>(text.size()) + static_cast<char>(text.size() >> 8) +
         text;
}

NpyReader::NpyReader(const std::filesystem::path& path) : file_(path) {
  std::string magic(kMagic.size(), '\0');
  file_.read(magic);
  if (magic.starts_with("PK")) fail("this is a zip archive, such as .npz; save one array with numpy.save");
  if (magic != kMagic) fail("this is not a .npy file");

  const std::string version = read_header_bytes(2);
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    fail(fmt::format("version {:d}.{:d} of the .npy format is unknown", version[0], version[1]));
  }
  std::size_t length = 0;
  for (int shift = 0; const unsigned char byte : read_header_bytes(version[0] == 1 ? 2 : 4)) {
    length |= std::size_t{byte} << shift;
    shift += 8;
  }
  if (length > kMaxHeaderBytes)
    fail(fmt::format("the header claims {} bytes, more than any plain array needs", length));
  header_ = HeaderParser(read_header_bytes(length), *this).parse();

  std::uint64_t bytes = header_.item_bytes;
  for (const std::uint64_t size : header_.shape) {
    if (__builtin_mul_overflow(bytes, size, &bytes)) fail("the shape is impossibly large");
  }
  if (const std::uint64_t present = file_.remaining().value_or(bytes); present != bytes) {
    fail(fmt::format("the file is {}: its header promises {} bytes of data, and {} follow",
                     present < bytes ? "truncated" : "too long", bytes, present));
  }
  remaining_ = header_.elements();
  if (remaining_ == 0) expect_end();
}

void NpyReader::read(std::span<std::byte> elements) {
  if (file_.read({reinterpret_cast<char*>(elements.data()), elements.size()}) < elements.size()) {
    fail(fmt::format("the file is truncated: its header promises {} elements", header_.elements()));
  }
  remaining_ -= elements.size() / header_.item_bytes;
  if (remaining_ == 0) expect_end();
  if (header_.byte_order == std::endian::native) return;
  if (header_.item_bytes == 2) reverse_items<2>(elements);
  if (header_.item_bytes == 4) reverse_items<4>(elements);
  if (header_.item_bytes == 8) reverse_items<8>(elements);
}

void NpyReader::read_whole_numbers(std::span<std::uint64_t> numbers, std::uint64_t max) {
  if (!header_.is_integer()) fail("the array must have an integer type");
  const bool is_signed = header_.kind == NpyHeader::Kind::signed_integer;
  switch (header_.item_bytes) {
    case 1:
      return (is_signed ? read_widened<std::int8_t> : read_widened<std::uint8_t>)(*this, numbers, max);
    case 2:
      return (is_signed ? read_widened<std::int16_t> : read_widened<std::uint16_t>)(*this, numbers, max);
    case 4:
      return (is_signed ? read_widened<std::int32_t> : read_widened<std::uint32_t>)(*this, numbers, max);
    default:
      return (is_signed ? read_widened<std::int64_t> : read_widened<std::uint64_t>)(*this, numbers, max);
  }
}

void NpyReader::fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", file_.name(), cause)); }

std::string NpyReader::read_header_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  if (file_.read(bytes) < count) fail("the file is truncated inside its header");
  return bytes;
}

void NpyReader::expect_end() {
  char extra = 0;
  if (file_.read({&extra, 1}) != 0) fail("the file is too long: more data follows the array");
}

}  // namespace starling::formats
