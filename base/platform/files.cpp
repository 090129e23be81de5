#include "base/platform/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <limits>
#include <map>
#include <memory>
#include <random>

#include "base/platform/mutex.h"
#include "base/user_error.h"

namespace tarrean {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

UserError failure(const std::filesystem::path& path, std::string_view action, int code) {
  return UserError("{}: cannot {}: {}", path.string(), action, std::strerror(code));
}

std::string handle_of(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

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

FileDraft::FileDraft(const std::filesystem::path& path) : path_(path) {
  if (is_other(path)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) throw failure(path, "write", errno);
    return;
  }
  target_ = weakly_canonical(absolute(path));
  draft_ = fmt::format("{}.{}.part", target_.string(), getpid());
  struct stat old {};
  const bool replaces = stat(target_.c_str(), &old) == 0;
  const mode_t mode = replaces ? S_IRUSR | S_IWUSR : 0666;
  unlink(draft_.c_str());  // of a killed process that had our number
  descriptor_ = open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  // FAT and NFS have no nameless files, and naming one takes /proc.
  nameless_ = descriptor_ >= 0 && access(handle_of(descriptor_).c_str(), F_OK) == 0;
  if (!nameless_) {
    if (descriptor_ >= 0) close(descriptor_);
    descriptor_ = open(draft_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
  }
  if (descriptor_ < 0) throw failure(path, "write", errno);
  if (!replaces) return;
  // Another group must not inherit the rights of one that cannot be kept.
  const bool same_group =
      fchown(descriptor_, old.st_uid, old.st_gid) == 0 || fchown(descriptor_, uid_t(-1), old.st_gid) == 0;
  fchmod(descriptor_, old.st_mode & (same_group ? 0777 : 0707));
}

FileDraft::~FileDraft() {
  close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void FileDraft::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) throw failure(path_, "write", errno);
    if (count > 0) bytes.remove_prefix(count);
  }
}

void FileDraft::commit() {
  if (draft_.empty()) return;
  const std::string handle = handle_of(descriptor_);
  if (fsync(descriptor_) != 0 ||
      (nameless_ && linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) ||
      std::rename(draft_.c_str(), target_.c_str()) != 0) {
    throw failure(path_, "write", errno);
  }
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  FileDraft draft(path);
  draft.append(bytes);
  draft.commit();
}

// The lock is on one byte of the folder, chosen by the name, as the file itself is replaced or not yet there.
// A folder takes only shared locks, so each takes one and then looks for another's.
NameLock::NameLock(const std::filesystem::path& path) {
  const std::filesystem::path target = weakly_canonical(absolute(path));
  folder_ = open(target.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  const auto byte = off_t(std::hash<std::string>()(target.filename()) % std::numeric_limits<off_t>::max());
  const auto ask = [&](int command, short type) {
    struct flock lock {
      .l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1
    };
    return fcntl(folder_, command, &lock) == 0 ? lock.l_type : F_UNLCK;
  };
  // Two that start together may see each other, and step back for different times.
  for (int tries = 0; tries < 4; ++tries) {
    ask(F_OFD_SETLK, F_RDLCK);
    if (ask(F_OFD_GETLK, F_WRLCK) == F_UNLCK) return;
    ask(F_OFD_SETLK, F_UNLCK);
    usleep(std::random_device()() % 10'000);
  }
  close(folder_);
  throw UserError("{}: Tarrean is writing it already: stop that one, or choose another name", path.string());
}

NameLock::~NameLock() {
  if (folder_ >= 0) close(folder_);
}

void check_output(const std::filesystem::path& path, bool force) {
  if (std::filesystem::is_directory(path)) throw failure(path, "write", EISDIR);
  if (std::filesystem::is_other(path)) return;
  {
    static Mutex mutex;
    static std::map<std::filesystem::path, NameLock> locks;
    const std::scoped_lock guard(mutex);
    locks.try_emplace(weakly_canonical(absolute(path)), path);
  }
  if (!force && std::filesystem::exists(path)) {
    throw UserError("{} exists: choose another name, or add --force to replace it", path.string());
  }
  if (access(std::filesystem::absolute(path).parent_path().c_str(), W_OK) != 0) {
    throw failure(path, "write", errno);
  }
}

}  // namespace tarrean
