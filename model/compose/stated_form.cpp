// A piece draws an order of sections. Each section plays the loop of its material: the network writes a bar
// of it when that first comes up, and afterwards it is repeated. The order gives way to an effort, so that a
// sprint begins on the peak.

#include <algorithm>
#include <cmath>
#include <map>

#include "model/compose/bar_plan.h"
#include "model/compose/cadence.h"

namespace tarrean {
namespace {

class StatedForm final : public PieceForm {
 public:
  explicit StatedForm(const BarPlan& first)
      : first_(first),
        arrangement_(*first.style->arrangement),
        random_(first.piece_seed),
        scale_is_set_(first.scale) {
    order_ = random_.pick(arrangement_.forms);
    if (!first_.scale) first_.scale = random_.pick(arrangement_.scales[first.minor]).in_words();
  }

  std::optional<BarPlan> next_bar(const Steering& steering, const ControlLevels&) override {
    if (bar_in_section_ == arrangement_.sections[order_[place_]].bars) {
      ++place_;
      bar_in_section_ = 0;
    }
    if (arrangement_.lead_in >= 0) follow_effort(steering);
    if (place_ == order_.size()) return std::nullopt;
    const Arrangement::Section& section = arrangement_.sections[order_[place_]];
    BarPlan plan = first_;
    plan.index = bars_++;
    // Nothing rubs in a pentatonic scale.
    if (!scale_is_set_ && steering.tension > 0.4 && plan.scale->count() < 7) *plan.scale |= white_keys;
    plan.section = order_[place_];
    plan.bar_in_section = bar_in_section_++;
    plan.stage = plan.index == 0                ? Stage::opening
                 : plan.bar_in_section % 8 == 0 ? Stage::starting
                                                : Stage::flowing;
    plan.swell = section.swell;
    plan.key_may_change = place_ + 1 == order_.size() && bar_in_section_ == section.bars;
    plan_loop(plan, section.material, steering.mood);
    return plan;
  }

 private:
  struct Material {
    const Arrangement::Loop* loop;
    Texture texture;
    std::vector<int> heard;  // for each bar of the loop, the bar of the piece that last had it, or -1
    bool varies = false;     // this time round
  };

  /// Goes on with the lead-in, `bars` before its end, and then the peak.
  void aim_at_peak(int bars) {
    if (place_ < order_.size() && bar_in_section_ > 0) ++place_;
    // A lead-in or peak that was due has then been played.
    for (const int section : {arrangement_.lead_in, arrangement_.peak}) {
      if (place_ < order_.size() && order_[place_] == section) ++place_;
    }
    order_.insert(order_.begin() + long(place_), {arrangement_.lead_in, arrangement_.peak});
    place_ += bars == 0;
    bar_in_section_ = bars == 0 ? 0 : arrangement_.sections[arrangement_.lead_in].bars - bars;
    aimed_until_ = bars_ + bars + 8;
  }

  void follow_effort(const Steering& steering) {
    const double before = energies_[bars_ % energies_.size()];
    energies_[bars_ % energies_.size()] = steering.energy;
    if (steering.quarters_to_effort) {
      const long bars =
          std::lround(std::clamp(*steering.quarters_to_effort / first_.metre.quarters(), 0.0, 1e3));
      const int lead_in = arrangement_.sections[arrangement_.lead_in].bars;
      if (place_ < order_.size() && order_[place_] == arrangement_.lead_in && bars_ < aimed_until_ &&
          bars > 0 && bars <= lead_in) {
        // The tempo may have moved since it was aimed.
        bar_in_section_ = lead_in - int(bars);
        aimed_until_ = bars_ + int(bars) + 8;
      } else if (bars <= lead_in && bars_ >= aimed_until_) {
        aim_at_peak(int(bars));
      } else if (bars == 0 && place_ < order_.size() && order_[place_] == arrangement_.lead_in) {
        ++place_;
        bar_in_section_ = 0;
      }
      return;
    }
    const bool at_peak = place_ < order_.size() && order_[place_] == arrangement_.peak;
    if (bars_ >= std::max<int>(aimed_until_, energies_.size()) && !at_peak && steering.energy >= 0.75 &&
        steering.energy >= before + 0.3)
      aim_at_peak(0);
  }

  Allowed fresh_chords(bool opens_loop, int material, double mood) {
    Allowed chords, home, of_mode, without_seventh;
    for (int chord = no_chord + 1; chord < chord_count; ++chord) {
      chords[chord] = std::ranges::count(arrangement_.qualities, quality_of(chord)) > 0;
      home[chord] = root_of(chord) == home_tonic(first_.minor);
      of_mode[chord] = tones_of(chord)[pitch_class(root_of(chord) + (first_.minor ? 3 : 4))];
      without_seventh[chord] = quality_of(chord) != Quality::major7 && quality_of(chord) != Quality::minor7;
    }
    chords &= chords_in(*first_.scale, first_.minor);
    const auto narrow_to = [&](const Allowed& wanted) {
      if ((chords & wanted).any()) chords &= wanted;
    };
    if (opens_loop && (material == 0 || scale_is_set_ || random_.chance(0.6))) narrow_to(home);
    // The farther `mood` is from the middle, the more of the chords have the third of its mode.
    if (random_.chance(opens_loop + 2.2 * std::abs(mood - 0.5))) narrow_to(of_mode);
    // A seventh adds the other mode's triad, on the chord's third.
    if (random_.chance(3 * std::abs(mood - 0.5) - 0.3)) narrow_to(without_seventh);
    return chords;
  }

  void plan_loop(BarPlan& plan, int number, double mood) {
    if (!materials_.contains(number)) {
      const Arrangement::Loop& loop = random_.pick(arrangement_.loops);
      materials_[number] = {&loop, random_.pick(arrangement_.textures), std::vector(loop.back.size(), -1)};
    }
    Material& material = materials_[number];
    const Arrangement::Loop& loop = *material.loop;
    const std::size_t bar = plan.bar_in_section % loop.back.size();
    const auto distance_to = [&](std::size_t earlier) {
      const int back = plan.index - material.heard[earlier];
      return material.heard[earlier] >= 0 && back <= most_bars_back ? back : 0;
    };
    if (bar == 0) material.varies = random_.chance(arrangement_.variation);
    const bool comes_round = distance_to(bar) > 0;
    Conditions& form = plan.form;
    form.bars_back = form.drum_bars_back = distance_to(comes_round ? bar : bar - (loop.back[bar] - '0'));
    material.heard[bar] = plan.index;
    form.texture = material.texture;
    form.bar_in_eight = 1 + plan.bar_in_section % 8;
    plan.keeps_chords = form.bars_back > 0 && (comes_round || loop.chords[bar] == 'e');
    plan.chords = loop.chords[bar] == '-' ? Allowed() : fresh_chords(bar == 0, number, mood);
    plan.chord_bars = int(std::min(loop.chords.find_first_not_of('-', bar + 1), loop.chords.size()) - bar);
    for (int part = 0; part < part_count; ++part) {
      const char symbol = loop.parts[part].empty() ? '.' : loop.parts[part][bar];
      plan.parts[part] = symbol != '.';
      Likeness& likeness = form.likeness[part];
      likeness = comes_round || symbol == 'e' ? Likeness::exact
                 : symbol == 'v'              ? Likeness::varied
                 : symbol == 'r'              ? Likeness::rhythm
                                              : Likeness::none;
      // A melody keeps its opening as it changes.
      if (comes_round && material.varies && Part(part) == Part::lead && 2 * bar >= loop.back.size())
        likeness = Likeness::varied;
      if (symbol == '.' || form.bars_back == 0) likeness = Likeness::none;
    }
    form.parts = plan.parts.to_ulong();
  }

  BarPlan first_;
  const Arrangement& arrangement_;
  Random random_;
  bool scale_is_set_;  // by the user, who wants to hear its tonic
  std::vector<int> order_;
  std::size_t place_ = 0;
  int bar_in_section_ = 0, bars_ = 0;
  int aimed_until_ = 0;               // the bar before which no other effort moves the order
  std::array<double, 4> energies_{};  // at the last bar lines
  std::map<int, Material> materials_;
};

}  // namespace

std::unique_ptr<PieceForm> stated_form(const BarPlan& first) { return std::make_unique<StatedForm>(first); }

}  // namespace tarrean
