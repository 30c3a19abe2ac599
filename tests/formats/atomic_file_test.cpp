#include "host/formats/atomic_file.hpp"

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <future>

#include "tests/formats/checks.hpp"
#include "tests/support/files.hpp"

namespace starling::test {
namespace {

namespace fs = std::filesystem;
using formats::AtomicFile;

void write_whole(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

std::ptrdiff_t files_in(const TempDir& dir) { return std::distance(fs::directory_iterator(dir.path()), {}); }

TEST(AtomicFile, ReplacesOnlyOnCommitAndKeepsPermissions) {
  const TempDir dir;
  const fs::path path = dir.write("out", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  const std::string large(200'000, 'x');
  AtomicFile file(path);
  file.write("a");
  file.write(large);
  file.write("z");
  EXPECT_EQ(read_file(path), "old");
  file.commit();
  EXPECT_EQ(read_file(path), "a" + large + "z");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(files_in(dir), 1);
}

TEST(AtomicFile, LeavesNothingWithoutCommit) {
  const TempDir dir;
  AtomicFile(dir / "out").write(std::string(200'000, 'x'));
  EXPECT_EQ(files_in(dir), 0);
}

TEST(AtomicFile, KeepsTheOldFileWhenSpaceRunsOut) {
  const TempDir dir;
  const fs::path path = dir.write("out", "old");
  rlimit before{};
  ASSERT_EQ(::getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit tight{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  const auto write_too_much = [&] {
    ::setrlimit(RLIMIT_FSIZE, &tight);
    const std::unique_ptr<rlimit, void (*)(rlimit*)> restore(&before,
                                                             [](rlimit* old) { ::setrlimit(RLIMIT_FSIZE, old); });
    write_whole(path, std::string(101, 'x'));
  };
  EXPECT_THAT(write_too_much, refuses_with("out: cannot write"));
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(files_in(dir), 1);
}

TEST(AtomicFile, WritesThroughLinks) {
  const TempDir dir;
  fs::create_symlink("real", dir / "link");
  for (const char* bytes : {"created", "replaced"}) {
    write_whole(dir / "link", bytes);
    EXPECT_TRUE(fs::is_symlink(dir / "link"));
    EXPECT_EQ(read_file(dir / "real"), bytes);
  }
}

TEST(AtomicFile, FeedsAPipeAllOrNothing) {
  const TempDir dir;
  ASSERT_EQ(::mkfifo((dir / "pipe").c_str(), 0600), 0);
  const std::string large(200'000, 'x');
  auto received = std::async(std::launch::async, read_file, dir / "pipe");
  AtomicFile(dir / "pipe").write(large);
  EXPECT_EQ(received.get(), "");
  received = std::async(std::launch::async, read_file, dir / "pipe");
  write_whole(dir / "pipe", large);
  EXPECT_EQ(received.get(), large);
  EXPECT_TRUE(fs::is_fifo(dir / "pipe"));
}

TEST(AtomicFile, AppendsToRedirectedStandardOutput) {
  testing::internal::CaptureStdout();
  write_whole("-", "one ");
  write_whole("/dev/stdout", "two");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "one two");
}

TEST(AtomicFile, RefusesABadPathAtOnce) {
  const TempDir dir;
  fs::create_symlink("loop", dir / "loop");
  for (const fs::path& path : {dir / "absent/out", dir / "absent/", dir / "loop", dir.path(), fs::path()}) {
    EXPECT_THAT([&] { AtomicFile{path}; }, refuses_with(path.string() + ": cannot write"));
  }
}

}  // namespace
}  // namespace starling::test
