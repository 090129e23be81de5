#include "runtime/core/conductor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/compose/style.h"
#include "runtime/core/follow_sound.h"

namespace tarrean {
namespace {

std::vector<WatchSettings> watches_of(const PerformanceSettings& settings) {
  std::vector<WatchSettings> watches;
  for (const InputSettings& input : settings.inputs) watches.push_back(input.watch);
  return watches;
}

}  // namespace

Conductor::Conductor(const PerformanceSettings& settings)
    : mapper_(settings.maps, watches_of(settings), settings.music.rests, settings.scenes),
      parts_(settings.voices),
      intake_(settings, mapper_, parts_, *this),
      workouts_(settings.workouts),
      styles_(settings.styles),
      hours_(settings.hours),
      presence_settings_(settings.presence),
      theme_(settings.music.theme),
      style_sets_tempo_(
          std::ranges::count(settings.music.rests, Target{Control::tempo}, &ControlSetting::target) == 0),
      levels_{.tempo_slew = settings.music.tempo_slew} {
  steering_.theme = theme_;
  steering_.accompany = settings.music.accompany;
  for (const WorkoutSettings& workout : workouts_) {
    if (workout.autostart) coach_.start(workout);
  }
  resolve_names();
}

void Conductor::take_over(Conductor&& fresh, Instant now) {
  const auto was = intake_.take_over(std::move(fresh.intake_), now);
  fresh.mapper_.take_over(mapper_, was);
  mapper_ = std::move(fresh.mapper_);
  intake_.remind_maps(now);
  fresh.parts_.take_over(parts_, was);
  parts_ = std::move(fresh.parts_);
  for (const ControlState& state : mapper_.controls()) {
    if (!state.target.part.empty() && channels_of(state.target.part, parts_.voices()).empty())
      mapper_.release(state.target);
  }
  workouts_ = std::move(fresh.workouts_);
  coach_.revise(workouts_);
  styles_ = std::move(fresh.styles_);
  if (const auto held = mapper_.control(Control::style).overridden;
      held && std::ranges::count(styles_on_offer(styles_), std::get<std::string>(*held)) == 0) {
    mapper_.release({Control::style});
  }
  // A model that has been trained anew comes in; an unchanged one must not begin a new piece.
  if (styles_.contains(style_) && !styles_.at(style_)->has_network_of(*steering_.style))
    steering_.style = styles_.at(style_);
  hours_ = std::move(fresh.hours_);
  if (hours_.empty()) period_ = Period::open;
  const auto before = std::exchange(presence_settings_, std::move(fresh.presence_settings_));
  if (!presence_settings_ || !presence_settings_->visits) visits_.end();
  if (before && !presence_settings_) {
    presence_ = {};
    mapper_.wish_scene("");
  } else if (presence_settings_ && (!before || before->empty != presence_settings_->empty ||
                                    before->occupied != presence_settings_->occupied)) {
    stage_room();
  }
  style_sets_tempo_ = fresh.style_sets_tempo_;
  if (style_sets_tempo_) mapper_.set_rest({{Control::tempo}, resting_tempo(*steering_.style)});
  theme_ = fresh.theme_;
  steering_.accompany = fresh.steering_.accompany;
  levels_.tempo_slew = fresh.levels_.tempo_slew;
}

void Conductor::update(Instant now, const Playhead& playhead) {
  if (presence_settings_) watch_room(now);
  intake_.update(now);
  follow_workout(now);
  mapper_.update(now, playhead.timeline.quarters_at(now), coach_.lead());
  if (mapper_.control(Control::scene).name() != mapper_.scene()) change_scene(now, playhead);
  resolve_names();
  // A style that has just come in brings its own tempo, which must not be slewed to from the first beat on.
  if (!std::exchange(begun_, true)) mapper_.update(now, playhead.timeline.quarters_at(now), coach_.lead());
  limits_ = limiter_.update(period_, hours_.quiet_volume, now);
  limits_ = {limits_.silent || outer_limits_.silent,
             std::min(limits_.most_volume, outer_limits_.most_volume)};
  set_levels(now);

  const auto number = [&](Control control) { return mapper_.control(control).number(); };
  steering_.tempo = playhead.steps_wanted > 1 ? playhead.timeline.tempo().bpm() : levels_.tempo;
  steering_.temperature = number(Control::temperature);
  steering_.energy = number(Control::energy);
  steering_.mood = number(Control::mood);
  steering_.pitch_register = number(Control::pitch_register);
  steering_.tension = number(Control::tension);
  steering_.playing = number(Control::playing) > 0.5 && !limits_.silent;
  steering_.strict = mapper_.locked() || sync_.outside || sync_.sends_clock;
  const std::optional<Duration> to_effort = coach_.time_to_effort();
  steering_.quarters_to_effort =
      to_effort ? std::optional(to_seconds(*to_effort) * steering_.tempo / 60) : std::nullopt;
  steering_.theme = played_theme_ ? played_theme_ : theme_;
  // A clock does not tell its metre, and bars of the composer's choosing would leave the others'.
  steering_.metre = sync_.outside ? chosen_metre_.value_or(Metre()) : chosen_metre_;
}

void Conductor::watch_room(Instant now) {
  if (!begun_) stage_room();
  if (now < next_watch_) return;
  next_watch_ = (now / watch_period + 1) * watch_period;
  if (presence_.watch(*presence_settings_, intake_.reports(now), now)) stage_room();
  // Whoever cleans the room at night is no visitor.
  if (const auto& rules = presence_settings_->visits)
    visits_.watch(*rules, presence_.saw_life_at(now) && period_ != Period::closed, now);
}

/// An empty room also lets go of `playing`, if that was switched on by hand: it would never rest again.
void Conductor::stage_room() {
  mapper_.wish_scene(presence_.occupied() ? presence_settings_->occupied : presence_settings_->empty);
  const bool held_on = mapper_.control(Control::playing).overridden == ControlValue(1.0);
  if (held_on && !presence_.occupied()) mapper_.release({Control::playing});
}

void Conductor::play_along(const std::bitset<128>& held_keys, std::shared_ptr<const Theme> theme) {
  steering_.held_keys = held_keys;
  played_theme_ = std::move(theme);
}

/// An empty room's scene does not count, as it says nothing of listeners elsewhere.
PlayLimits Conductor::house_limits() const {
  return {limits_.silent || mapper_.control(Control::playing).overridden == ControlValue(0.0),
          limits_.most_volume};
}

void Conductor::set_levels(Instant now) {
  levels_.heard_at = now;
  levels_.tempo = mapper_.control(Control::tempo).number();
  levels_.locked = mapper_.locked();
  double volume = 127 * mapper_.control(Control::volume).number();
  for (const ControlState& state : mapper_.controls()) {
    if (state.target.control != Control::cc || !state.target.part.empty() || !state.moved) continue;
    if (state.target.controller == MidiMessage::volume) {
      volume = state.number();
    } else {
      quantise(state.number(), levels_.controllers[state.target.controller]);
    }
  }
  quantise(volume, volume_);
  levels_.controllers[MidiMessage::volume] =
      std::min(volume_, std::int8_t(std::lround(127 * limits_.most_volume)));
  parts_.update(now, mapper_.controls(), intake_, limits_.most_volume, levels_);
  follow_sound(mapper_.controls(), parts_.voices(), levels_.sound ? *levels_.sound : levels_.sound.emplace());
  if (const auto strike = intake_.take_strike(now + period / 2))
    levels_.accent = Accent{now, strike->strength, strike->on_grid};
}

void Conductor::follow_workout(Instant now) {
  const Phase* begun =
      coach_.update(now, {intake_.first_live(Signal::cadence), intake_.first_live(Signal::heart_rate),
                          intake_.first_live(Signal::power)});
  if (begun && begun->scene) mapper_.set_workout_scene(begun->scene);
  if (!coach_.running()) mapper_.set_workout_scene(std::nullopt);
}

/// The moment is when the composer has been asked for a bar's last step, and not yet for the next.
void Conductor::change_scene(Instant now, const Playhead& playhead) {
  const Ticks asked = grid_step * playhead.steps_wanted;
  const std::int64_t bar = std::llround(playhead.bar.metre.quarters() * double(quarter_note.count));
  if (!begun_) {
    mapper_.begin_scene(now, std::nullopt);
  } else if (playhead.stopped) {
    mapper_.begin_scene(now, now);
  } else if ((asked - playhead.bar_began).count % bar == 0) {
    mapper_.begin_scene(now, playhead.timeline.when(asked));
  } else {
    return;
  }
  mapper_.update(now, playhead.timeline.quarters_at(now), coach_.lead());
}

void Conductor::choose_scene(const std::string& name) {
  check_scene(name, mapper_.scenes());
  mapper_.wish_scene(name);
}

bool Conductor::choose_scene_by_program(int program) {
  const std::span<const SceneSettings> scenes = mapper_.scenes();
  const auto found = std::ranges::find(scenes, program, &SceneSettings::program);
  if (found != scenes.end()) mapper_.wish_scene(found->name);
  return found != scenes.end();
}

void Conductor::start_workout(const std::string& name) {
  coach_.start(workout_named(name, workouts_));
  mapper_.set_workout_scene(std::nullopt);
}

void Conductor::resolve_names() {
  const auto changed = [&](Control control, std::string& known) {
    const std::string& name = mapper_.control(control).name();
    if (name == known) return false;
    known = name;
    return true;
  };
  if (changed(Control::style, style_)) {
    steering_.style = offered_style(style_, styles_);
    if (style_sets_tempo_) mapper_.set_rest({{Control::tempo}, resting_tempo(*steering_.style)});
  }
  if (changed(Control::key, key_)) {
    steering_.key = key_.empty() ? std::nullopt : std::optional(parse_key(key_));
  }
  if (changed(Control::scale, scale_)) {
    steering_.scale = scale_.empty() ? std::nullopt : std::optional(scale_named(scale_));
  }
  if (changed(Control::metre, metre_)) {
    chosen_metre_ = metre_.empty() ? std::nullopt : std::optional(parse_metre(metre_));
  }
}

void Conductor::override_control(const ControlSetting& setting) {
  check_part(setting.target.part, parts_.voices());
  check_setting(setting, styles_);
  if (setting.target.control == Control::scene)
    check_scene(std::get<std::string>(setting.value), mapper_.scenes());
  mapper_.override_control(setting);
}

void Conductor::release_all() {
  for (const ControlState& state : mapper_.controls()) mapper_.release(state.target);
  mapper_.release({Control::beat});
}

}  // namespace tarrean
