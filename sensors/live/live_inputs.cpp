#include "sensors/live/live_inputs.h"

#include <algorithm>
#include <deque>
#include <stdexcept>

#include "sensors/live/link.h"

namespace tarrean {

struct LiveInputs::Parts {
  boost::asio::io_context& io;
  Clock clock;
  Receiver receiver;
  std::deque<Router> routers;  // a deque, as links refer to them
  std::vector<Link> links;     // one for each router

  Router& router_for(const DevicePlan& device) {
    for (Router& router : routers) {
      if (router.device().is_same_device(device)) return router;
    }
    using enum DevicePlan::Transport;
    Router& router = routers.emplace_back(device, clock, receiver);
    const auto open = device.transport == osc      ? open_udp_link
                      : device.transport == serial ? open_serial_link
                                                   : open_strap_link;
    links.push_back(open(io, router));
    return router;
  }

  std::vector<Arrival> arrivals(bool only_unused) const {
    std::vector<Arrival> all;
    for (const Router& router : routers)
      std::ranges::move(router.arrivals(only_unused), std::back_inserter(all));
    return all;
  }
};

LiveInputs::LiveInputs(boost::asio::io_context& io, std::span<const SourceSettings> settings, Clock clock,
                       Receiver receiver)
    : parts_(new Parts{io, std::move(clock), std::move(receiver)}) {
  check_sources(settings);
  for (std::size_t i = 0; i < settings.size(); ++i) {
    const SourcePlan plan = plan_source(settings[i]);
    parts_->router_for(plan.device).add_input(i, settings[i].name, plan);
  }
}

LiveInputs::~LiveInputs() = default;

InputStatus LiveInputs::status(std::size_t input) const {
  for (const Router& router : parts_->routers) {
    if (const auto status = router.status(input)) return *status;
  }
  throw std::out_of_range("no such live input");
}

std::vector<InputStatus> LiveInputs::devices() const {
  std::vector<InputStatus> all;
  for (const Router& router : parts_->routers) all.push_back(router.status());
  return all;
}

std::vector<Arrival> LiveInputs::arrivals() const { return parts_->arrivals(false); }

std::vector<Arrival> LiveInputs::unused() const { return parts_->arrivals(true); }

void LiveInputs::watch(const SourceSettings& settings) { parts_->router_for(plan_device(settings)); }

}  // namespace tarrean
