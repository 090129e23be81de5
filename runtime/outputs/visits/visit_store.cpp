#include "runtime/outputs/visits/visit_store.h"

#include <algorithm>

#include "base/platform/secret.h"
#include "runtime/outputs/visits/stored_table.h"

namespace tarrean {
namespace {

constexpr std::string_view page_prefix = "visit-";
constexpr const char *page_table = "visit.toml", *days_table = "days.toml", *clock_table = "clock.toml";
constexpr double clock_saving_period = 60;  // seconds

/// Only its owner may list it, as the names in it are the secret links.
const std::filesystem::path& made_private(const std::filesystem::path& folder) {
  std::error_code error;
  if (create_directories(folder, error)) permissions(folder, std::filesystem::perms::owner_all, error);
  if (!is_directory(folder, error))
    throw UserError("{}: cannot make this folder: name another in visits.folder", folder.string());
  return folder;
}

/// Empty for anything else in the folder, which is never touched.
std::string page_id_of(const std::filesystem::directory_entry& entry) {
  const std::string name = entry.path().filename();
  const bool is_page = name.starts_with(page_prefix) && name.size() == page_prefix.size() + secret_length &&
                       name.find_first_not_of("0123456789abcdef", page_prefix.size()) == name.npos;
  return is_page ? name.substr(page_prefix.size()) : "";
}

std::uint64_t bytes_in(const std::filesystem::path& folder) {
  std::uint64_t bytes = 0;
  std::error_code gone;
  for (const auto& file : std::filesystem::directory_iterator(folder, gone)) {
    if (const std::uint64_t size = file.file_size(gone); !gone) bytes += size;
  }
  return bytes;
}

}  // namespace

VisitStore::VisitStore(const VisitSettings& settings, ClockReading now) try
    : folder_(settings.folder),
      lock_(made_private(folder_) / days_table),
      swept_at_(now.steady),
      settings_(settings) {
  load_clock();
  try {
    days_ = read_visit_days(folder_ / days_table);
  } catch (const UserError& error) {
    days_refusal_ = fmt::format(
        "{}; no count is saved until it is mended or moved, and Tarrean started again", error.what());
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (const std::string id = page_id_of(entry); !id.empty()) load_page(id);
  }
  // After a power cut, the clock's file may be older than a page's.
  for (const auto& [id, page] : pages_) {
    if (page.saved_at <= clock_.seconds) continue;
    clock_.date += page.saved_at - clock_.seconds;
    clock_.seconds = page.saved_at;
  }
  try {
    sweep(now);
  } catch (const UserError&) {
    // A full disk must not keep the music from starting. The next sweep tells of it.
  }
} catch (const std::filesystem::filesystem_error& error) {
  throw UserError("{}: cannot read: {}", settings.folder.string(), error.code().message());
}

/// Without its file the clock runs to the date, from where it began, so the pages still have their age.
void VisitStore::load_clock() {
  try {
    if (const std::optional<Entry> root = read_stored_table(folder_ / clock_table)) {
      clock_ = {root->need("seconds", "0").number({0, 1e15}), root->need("date", "0").number({0, 1e15})};
      return;
    }
  } catch (const UserError&) {
    return;
  }
  throw UserError("{}: it is from a newer Tarrean: name another folder in visits.folder", folder_.string());
}

/// A page that is damaged has no age, and so goes at once.
void VisitStore::load_page(const std::string& id) {
  VisitPage page{.finished = true, .saved_at = -1e15, .bytes = bytes_in(folder_of(id))};
  try {
    const std::optional<Entry> root = read_stored_table(folder_of(id) / page_table);
    if (!root) return;
    page.began = root->need("began", "\"\"").text();
    page.seconds = root->need("seconds", "0").number({0, 1e15});
    page.notes = root->need("notes", "0").whole_number({0, 1e15});
    page.saved_at = root->need("saved_at", "0").number({0, 1e15});
  } catch (const UserError&) {
    page.notes = 0;
  }
  pages_[id] = page;
}

void VisitStore::configure(const VisitSettings& settings) {
  const std::scoped_lock lock(mutex_);
  settings_ = settings;
}

std::string VisitStore::begin_page(const std::string& began) {
  std::error_code error;
  if (space(made_private(folder_), error).available < settings_.spare_bytes)
    throw UserError("the disk of {} has less than {} MB left, so visits get no page", folder_.string(),
                    settings_.spare_bytes / 1'000'000);
  std::string id = fresh_secret();
  if (!create_directory(folder_of(id), error))
    throw UserError("{}: cannot write: {}", folder_.string(), error.message());
  permissions(folder_of(id), std::filesystem::perms::owner_all, error);
  const std::scoped_lock lock(mutex_);
  pages_[id] = {.began = began, .saved_at = clock_.seconds};
  return id;
}

void VisitStore::note_page(const std::string& id, double seconds, std::int64_t notes, bool finished) {
  const VisitPage page{pages_.at(id).began,    seconds, notes, finished, clock_.seconds,
                       bytes_in(folder_of(id))};
  {
    const std::scoped_lock lock(mutex_);
    pages_[id] = page;
  }
  write_stored_table(folder_of(id) / page_table,
                     fmt::format("began = \"{}\"\nseconds = {:.1f}\nnotes = {}\nsaved_at = {:.1f}\n",
                                 page.began, seconds, notes, page.saved_at));
}

void VisitStore::remove_page(const std::string& id) {
  std::error_code error;
  remove_all(folder_of(id), error);
  if (error) throw UserError("{}: cannot delete a visit: {}", folder_.string(), error.message());
  const std::scoped_lock lock(mutex_);
  pages_.erase(id);
}

void VisitStore::count(const std::string& day, int visits, double seconds, double stay) {
  const std::scoped_lock lock(mutex_);
  VisitDay& counted = days_[day];
  counted = {counted.visits + visits, counted.seconds + seconds, std::max(counted.longest, stay)};
  if (days_.size() > most_visit_days) days_.erase(days_.begin());
  days_changed_ = true;
}

void VisitStore::save() {
  if (days_changed_ && days_refusal_.empty()) write_visit_days(folder_ / days_table, days_);
  days_changed_ = false;
  write_stored_table(folder_ / clock_table,
                     fmt::format("seconds = {:.1f}\ndate = {:.1f}\n", clock_.seconds, clock_.date));
  saved_at_ = clock_.seconds;
}

void VisitStore::sweep(ClockReading now) {
  {
    const std::scoped_lock lock(mutex_);
    clock_.advance(now.steady - std::exchange(swept_at_, now.steady), now.date);
  }
  Use left = use();
  const auto is_crowded = [&] {
    return left.bytes > settings_.most_bytes || left.pages > settings_.most_pages;
  };
  const double expired_before = clock_.seconds - to_seconds(settings_.keep);
  std::multimap<double, std::string> by_age;
  for (const auto& [id, page] : pages_) {
    if (page.finished && (page.saved_at <= expired_before || is_crowded())) by_age.emplace(page.saved_at, id);
  }
  std::optional<UserError> failure;
  for (const auto& [saved_at, id] : by_age) try {
      if (saved_at > expired_before && !is_crowded()) break;
      if (saved_at > expired_before) crowded_at_ = clock_.seconds;
      left = {left.pages - 1, left.bytes - pages_.at(id).bytes};
      remove_page(id);
    } catch (const UserError& error) {
      failure = error;  // which must not spare the others
    }
  if (failure) throw *failure;
  if ((days_changed_ || !pages_.empty()) && clock_.seconds - saved_at_ >= clock_saving_period) save();
}

std::string VisitStore::trouble() const {
  const bool is_crowded = crowded_at_ && clock_.seconds - *crowded_at_ < to_seconds(settings_.keep);
  return is_crowded ? "pages were deleted before their time: raise visits.limit, or shorten visits.keep"
                    : days_refusal_;
}

void VisitStore::offer(std::uint64_t visit, const std::string& id) {
  const std::scoped_lock lock(mutex_);
  offered_visit_ = visit;
  offered_id_ = id;
}

std::optional<VisitStore::Shown> VisitStore::shown() const {
  const std::scoped_lock lock(mutex_);
  const Shown shown{offered_id_, shown_until_};
  const bool is_shown = offered_visit_ == shown_visit_ && pages_.contains(shown.id) &&
                        std::chrono::steady_clock::now() < shown.until;
  return is_shown ? std::optional(shown) : std::nullopt;
}

std::optional<VisitPage> VisitStore::find(const std::string& id) const {
  std::unique_lock lock(mutex_);
  const auto found = pages_.find(id);
  if (found == pages_.end()) return std::nullopt;
  const VisitPage page = found->second;
  lock.unlock();
  // One that could not be deleted is not served either.
  return seconds_left(page) > 0 ? std::optional(page) : std::nullopt;
}

double VisitStore::seconds_left(const VisitPage& page) const {
  const std::scoped_lock lock(mutex_);
  return to_seconds(settings_.keep) - (page.finished ? clock_.seconds - page.saved_at : 0);
}

std::filesystem::path VisitStore::folder_of(const std::string& id) const {
  return folder_ / (std::string(page_prefix) + id);
}

VisitSettings VisitStore::settings() const {
  const std::scoped_lock lock(mutex_);
  return settings_;
}

VisitDays VisitStore::days() const {
  const std::scoped_lock lock(mutex_);
  return days_;
}

VisitStore::Use VisitStore::use() const {
  const std::scoped_lock lock(mutex_);
  Use use{pages_.size()};
  for (const auto& [id, page] : pages_) use.bytes += page.bytes;
  return use;
}

}  // namespace tarrean
