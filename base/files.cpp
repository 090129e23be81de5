#include "base/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/user_error.h"

namespace tarrean {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

UserError failure(const std::filesystem::path& path, std::string_view action, int code) {
  return UserError("{}: cannot {}: {}", path.string(), action, std::strerror(code));
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t most_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) throw failure(path, "read", errno);
  const auto check = [&](std::size_t size) {
    if (size <= most_bytes) return;
    throw UserError("{}: larger than the limit of {} MiB", path.string(), double(most_bytes) / (1 << 20));
  };
  std::string bytes;
  if (struct stat facts{}; fstat(fileno(file.get()), &facts) == 0 && S_ISREG(facts.st_mode)) {
    check(facts.st_size);
    bytes.reserve(facts.st_size);
  }
  std::array<char, 1 << 16> block;
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    check(bytes.size() + count);
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get())) throw failure(path, "read", errno);
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  // A device or pipe is written to, not replaced.
  const bool in_place = std::filesystem::is_other(path);
  const std::string target = in_place ? path : std::filesystem::weakly_canonical(path);
  const std::string draft = in_place ? target : fmt::format("{}.{}.part", target, getpid());
  const File file(std::fopen(draft.c_str(), "wbe"), std::fclose);
  if (!file) throw failure(path, "write", errno);
  const bool written =
      std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
      std::fflush(file.get()) == 0 &&
      (in_place || (fsync(fileno(file.get())) == 0 && std::rename(draft.c_str(), target.c_str()) == 0));
  if (written) return;
  const int code = errno;
  if (!in_place) std::remove(draft.c_str());
  throw failure(path, "write", code);
}

void check_output(const std::filesystem::path& path, bool force) {
  if (std::filesystem::is_directory(path)) throw failure(path, "write", EISDIR);
  if (std::filesystem::is_other(path)) return;
  if (!force && std::filesystem::exists(path)) {
    throw UserError("{} exists: choose another name, or add --force to replace it", path.string());
  }
  if (access(std::filesystem::absolute(path).parent_path().c_str(), W_OK) != 0) {
    throw failure(path, "write", errno);
  }
}

}  // namespace tarrean
