#include "runtime/web/join/room.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sensors/profile/group_by.h"

namespace tarrean {
namespace {

constexpr Duration news_period = std::chrono::milliseconds(500);
/// Samples, while the performance's thread is held up: five seconds of a full room in motion.
constexpr std::size_t most_waiting = 60'000;

}  // namespace

Room::Room(std::function<Instant()> clock, std::function<void()> wake)
    : clock_(std::move(clock)), wake_(std::move(wake)) {}

void Room::configure(std::span<const InputSettings> inputs) {
  const std::scoped_lock lock(mutex_);
  inputs_.clear();
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (inputs[index].source == InputSettings::Source::phones) inputs_.push_back({index, inputs[index].kind});
  }
}

void Room::deliver(const std::function<void(std::size_t, const Sample&)>& receiver) {
  std::unique_lock lock(mutex_);
  const std::vector<PhoneSample> samples = std::exchange(waiting_, {});
  const std::vector<Input> inputs = inputs_;
  for (const PhoneSample& each : samples) ++counts_[int(each.kind)].good;
  lock.unlock();
  for (const auto& [kind, sample] : samples) {
    for (const Input& input : inputs) {
      if (input.kind == kind) receiver(input.index, sample);
    }
  }
}

void Room::report(std::span<InputReport> inputs) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [index, kind] : inputs_) {
    const TrafficCounts& counts = counts_[int(kind)];
    inputs[index].device = {.kind = kind,
                            .open = true,
                            .state = "open to phones that have the join link",
                            .counts = {counts.good, unreadable_, unwanted_, counts.lost},
                            .member_names = names_};
  }
}

bool Room::is_full() {
  const std::scoped_lock lock(mutex_);
  return !find_place(nullptr, clock_());
}

void Room::show(std::span<const InputReport> inputs) {
  const std::scoped_lock lock(mutex_);
  const Instant now = clock_();
  if (now < next_showing_) return;
  next_showing_ = now + news_period / 2;
  for (auto& [pass, phone] : phones_) {
    phone.own.reset();
    for (const auto& [index, kind] : inputs_) {
      if (!phone.is_connected(now) || phone.sensor != phone_sensor_for(kind)) continue;
      const auto own = std::ranges::find(inputs[index].people, member_key(phone.name), &MemberReport::id);
      if (own != inputs[index].people.end() && own->state == MemberReport::State::in) phone.own = *own;
    }
  }
}

std::string Room::code() {
  const std::scoped_lock lock(mutex_);
  return inputs_.empty() ? "" : code_.current(clock_());
}

Room::Phone* Room::holder_of(const std::string& pass, Instant now) {
  const auto found = phones_.find(pass);
  return found != phones_.end() && now - found->second.heard_at < pass_life ? &found->second : nullptr;
}

std::optional<Room::Phone*> Room::find_place(const Phone* newcomer, Instant now) {
  std::size_t others = 0;
  Phone* idlest = nullptr;
  for (auto& [pass, phone] : phones_) {
    if (&phone == newcomer || !phone.is_connected(now)) continue;
    ++others;
    if (!idlest || phone.active_at < idlest->active_at) idlest = &phone;
  }
  if (others < most_phones) return nullptr;
  return now - idlest->active_at >= longest_idling ? std::optional(idlest) : std::nullopt;
}

std::string Room::make_pass(Instant now) {
  std::erase_if(phones_, [&](const auto& entry) { return now - entry.second.heard_at >= pass_life; });
  if (phones_.size() == most_passes) {
    // A pass that was never used goes first, so that asking for many takes nobody's away.
    phones_.erase(std::ranges::min_element(phones_, {}, [&](const auto& entry) {
      const Phone& phone = entry.second;
      return std::tuple(phone.is_connected(now), phone.sensor.has_value(), phone.heard_at);
    }));
  }
  std::string pass = fresh_secret();
  phones_[pass] = {.name = fmt::format("phone {}", ++passes_made_), .heard_at = now};
  MemberNames names;
  for (const auto& [any, phone] : phones_) names[member_key(phone.name)] = phone.name;
  names_ = std::make_shared<const MemberNames>(std::move(names));
  return pass;
}

std::variant<Room::Refusal, std::string> Room::enter(std::string_view code, const std::string& pass) {
  const std::scoped_lock lock(mutex_);
  const Instant now = clock_();
  if (inputs_.empty()) return Refusal::closed;
  const Phone* phone = holder_of(pass, now);
  if (!phone && !code_.admits(code, now)) return Refusal::expired;
  if (!find_place(phone, now) || (!phone && !newcomers_.allows(now))) return Refusal::full;
  return phone ? pass : make_pass(now);
}

std::variant<Room::Refusal, Room::Line> Room::connect(const std::string& pass) {
  const std::scoped_lock lock(mutex_);
  const Instant now = clock_();
  if (inputs_.empty()) return Refusal::closed;
  Phone* phone = holder_of(pass, now);
  if (!phone) return Refusal::expired;
  const std::optional<Phone*> place = find_place(phone, now);
  if (!place || !phone->messages.allows(now)) return Refusal::full;
  if (*place) (*place)->line = 0;
  phone->line = ++lines_made_;
  phone->heard_at = phone->active_at = phone->next_news = now;
  phone->clock = {};  // its page may have been loaded again
  return Line{pass, phone->line};
}

bool Room::is_over(const Line& line) const {
  const std::scoped_lock lock(mutex_);
  const auto found = phones_.find(line.pass);
  return inputs_.empty() || found == phones_.end() || found->second.line != line.number ||
         !found->second.is_connected(clock_());
}

std::string Room::hear(const Line& line, std::string_view text) {
  const Instant now = clock_();
  const std::optional<PhoneMessage> message = parse_phone_message(text);
  const std::scoped_lock lock(mutex_);
  Phone* phone = holder_of(line.pass, now);
  if (!phone || phone->line != line.number || !phone->is_connected(now)) return "";
  phone->heard_at = now;
  if (!phone->messages.allows(now)) phone->line = 0;
  if (message) {
    phone->clock.hear(message->sent, now);
    for (const PhoneSample& sample : message->samples) take(*phone, sample, now);
  } else {
    ++unreadable_;
  }
  if (now < phone->next_news) return "";
  phone->next_news = now + news_period;
  return news_json(news_for(*phone));
}

void Room::take(Phone& phone, PhoneSample each, Instant now) {
  auto& [kind, sample] = each;
  if (std::ranges::count(inputs_, kind, &Input::kind) == 0) {
    // A strap gives two kinds, of which one is enough.
    unwanted_ += std::ranges::none_of(inputs_, [&](const Input& input) {
      return phone_sensor_for(input.kind) == phone_sensor_for(each.kind);
    });
    return;
  }
  const Instant time = phone.clock.ours(sample.time);
  // An interval between heartbeats is told a beat or two after its time.
  const Duration oldest = kind == Kind::rr ? 2 * oldest_reading : oldest_reading;
  if (time < now - oldest || !phone.readings.allows(now) || waiting_.size() >= most_waiting) {
    ++counts_[int(kind)].lost;
    return;
  }
  sample.time = phone.latest[int(kind)] = std::max(time, phone.latest[int(kind)]);
  sample.member = member_key(phone.name);
  phone.active_at = now;
  phone.sensor = phone_sensor_for(kind);
  waiting_.push_back(each);
  if (waiting_.size() == 1) wake_();
}

PhoneNews Room::news_for(const Phone& phone) const {
  PhoneNews news{.name = phone.name, .heard = phone.own.has_value()};
  if (phone.own && phone.sensor != PhoneSensor::taps) news.level = phone.own->level;
  for (const Input& input : inputs_) {
    const PhoneSensor sensor = phone_sensor_for(input.kind).value();
    if (std::ranges::count(news.sensors, sensor) == 0) news.sensors.push_back(sensor);
  }
  return news;
}

}  // namespace tarrean
