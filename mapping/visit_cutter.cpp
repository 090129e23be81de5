#include "mapping/visit_cutter.h"

namespace tarrean {

void VisitCutter::watch(const VisitRules& rules, bool sees_life, Instant now) {
  if (!recent_.empty()) {
    Visit& visit = recent_.back();
    if (sees_life && !visit.over) visit.seen = now;
    if (now - visit.seen > rules.gap) {
      end();
    } else if (!visit.over && now - visit.began >= rules.longest) {
      visit.over = was_cut_ = true;
    }
    if (!visit.over) return;
  }
  if (!sees_life) return;
  recent_.push_back({recent_.empty() ? 1 : recent_.back().number + 1, now, now, was_cut_});
  if (recent_.size() > most_recent) recent_.erase(recent_.begin());
}

void VisitCutter::end() {
  if (!recent_.empty()) recent_.back().over = true;
  was_cut_ = false;
}

}  // namespace tarrean
