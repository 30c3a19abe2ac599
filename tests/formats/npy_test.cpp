#include "host/formats/npy.hpp"

#include <sys/stat.h>

#include <thread>

#include "tests/formats/checks.hpp"
#include "tests/support/files.hpp"

namespace starling::test {
namespace {

using formats::NpyHeader;
using formats::NpyReader;
using Numbers = std::vector<std::uint64_t>;
using namespace std::string_literals;

std::string npy_file(char version, const std::string& dictionary, const std::string& data = "") {
  const std::string length = static_cast<char>(dictionary.size() + 1) + std::string(version == 1 ? 1 : 3, '\0');
  return "\x93NUMPY"s + version + '\0' + length + dictionary + '\n' + data;
}

std::string npy_vector(const std::string& type, const std::string& size, const std::string& data) {
  return npy_file(1, "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + size + ",), }", data);
}

Numbers numbers_at(const std::filesystem::path& path) {
  NpyReader reader(path);
  Numbers numbers(reader.remaining());
  reader.read_whole_numbers(numbers, UINT32_MAX);
  return numbers;
}

Numbers numbers_of(const std::string& bytes) { return numbers_at(TempDir().write("a.npy", bytes)); }

TEST(Npy, WritesTheHeaderThatNumPyWrites) {
  const std::string dictionary = "{'descr': '<u4', 'fortran_order': False, 'shape': (3,), }";
  EXPECT_EQ(formats::encode_npy_header({.shape = {3}}), npy_file(1, dictionary + std::string(60, ' ')));
}

TEST(Npy, ReadsEveryVersionAndSpelling) {
  for (const int version : {1, 2, 3}) {
    const std::string dictionary = R"({"shape":(2L, 1L),"fortran_order":True , "descr":">i2"})";
    EXPECT_EQ(numbers_of(npy_file(version, dictionary, "\1\2\0\3"s)), (Numbers{258, 3}));
  }
  EXPECT_EQ(numbers_of(npy_file(1, "{'descr': '|u1', 'fortran_order': False, 'shape': ()}", "\xff")), Numbers{255});
  EXPECT_EQ(numbers_of(npy_vector("<u4", "1", "\1\0\0\2"s)), Numbers{0x02000001});
  EXPECT_EQ(numbers_of(npy_vector(">u4", "1", "\1\0\0\2"s)), Numbers{0x01000002});
  EXPECT_EQ(numbers_of(npy_vector(">i8", "1", "\0\0\0\0\0\0\1\2"s)), Numbers{258});
}

TEST(Npy, ReadsBackAnyHeader) {
  EXPECT_TRUE(rc::check([] {
    using enum NpyHeader::Kind;
    NpyHeader header{*rc::gen::element(signed_integer, unsigned_integer, floating), std::size_t{1} << pick(1, 3),
                     *rc::gen::element(std::endian::little, std::endian::big), pick(0, 1) == 1, Numbers(pick(0, 4))};
    for (std::uint64_t& size : header.shape) size = pick(0, 12);
    const std::string encoded = formats::encode_npy_header(header);
    RC_ASSERT(encoded.size() % 64 == 0U);
    const std::string data(header.elements() * header.item_bytes, 'x');
    RC_ASSERT(NpyReader(TempDir().write("a.npy", encoded + data)).header() == header);
  }));
}

TEST(Npy, RefusesEveryTruncation) {
  const std::string whole = npy_vector("<u2", "2", "abcd");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT([&] { numbers_of(whole.substr(0, size)); }, refuses_with(size < 6 ? "not a .npy file" : "truncated"));
  }
}

TEST(Npy, ChecksTheSizeOfAPipeAsItReads) {
  const TempDir dir;
  ASSERT_EQ(::mkfifo((dir / "pipe").c_str(), 0600), 0);
  const auto read_piped = [&](const char* data) {
    const std::jthread writer([&] { dir.write("pipe", npy_vector("|u1", "2", data)); });
    return numbers_at(dir / "pipe");
  };
  EXPECT_EQ(read_piped("\1\2"), (Numbers{1, 2}));
  EXPECT_THAT([&] { read_piped("\1"); }, refuses_with("truncated"));
  EXPECT_THAT([&] { read_piped("\1\2\3"); }, refuses_with("too long"));
}

TEST(Npy, NamesWhatItRefuses) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"PK\3\4....", ".npz"},
      {npy_file(4, "{}"), "version 4.0"},
      {npy_file(1, "{'descr': '<u4'}"), "lacks"},
      {npy_file(1, "{'descr': [('a', '<u4')]}"), "records"},
      {npy_vector("|O", "0", ""), "element type \"|O\""},
      {npy_vector("", "0", ""), "element type"},
      {npy_vector("<u4", "-1", ""), "malformed"},
      {npy_vector("<u4", "4611686018427387904", ""), "impossibly large"},
      {npy_vector("|u1", "1", "ab"), "too long"},
      {npy_vector("<f4", "1", "abcd"), "integer type"},
      {npy_vector("|i1", "2", "\1\xff"), "a.npy: element 1 is -1"},
      {npy_vector("<u8", "1", "\0\0\0\0\1\0\0\0"s), "element 0 is 4294967296"}};
  for (const auto& entry : cases) EXPECT_THAT([&] { numbers_of(entry.first); }, refuses_with(entry.second));
}

}  // namespace
}  // namespace starling::test
