#include "sensors/live/bluez.h"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "base/text.h"
#include "sensors/live/bluez_objects.h"
#include "sensors/live/link.h"
#include "sensors/live/sdbus_versions.h"
#include "sensors/wire/safe_text.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

constexpr const char* in_progress = "org.bluez.Error.InProgress";
constexpr auto stop_check = 100ms;
constexpr auto usual_silence = 1500ms;  // sensors notify about once a second
constexpr auto stream_patience = 3s;
constexpr auto radio_timeout = 45s;  // longer than BlueZ's own

/// One connection to the bus. Whenever the sensor is silent, it reads BlueZ's state afresh and takes the one
/// step that is missing, so no order of events can leave it waiting for something that has already happened.
class SensorSession {
 public:
  SensorSession(const std::string& wanted, const SensorListener& listener)
      : wanted_(wanted), listener_(listener), bus_(open_system_bus()) {
    changes_ = sdbus_versions::add_match(
        *bus_,
        "type='signal',sender='org.bluez',interface='org.freedesktop.DBus.Properties',member='"
        "PropertiesChanged'",
        [this](auto&& signal) { properties_changed(signal); });
  }

  /// Throws sdbus::Error when the bus is lost.
  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (const auto next = std::exchange(next_to_start_, {})) start_notifying(next->first, next->second);
      if (steady_clock::now() >= next_look_) look();
      if (connected_ && !starting_) start_a_stream();
      if (sdbus_versions::process_one(*bus_)) continue;
      const auto data = bus_->getEventLoopPollData();
      pollfd descriptor{data.fd, data.events, 0};
      if (steady_clock::now() < next_look_) poll(&descriptor, 1, int(stop_check.count()));
    }
    // BlueZ would keep the link up, and most sensors serve one listener at a time.
    if (connector_) connector_->callMethod("Disconnect").onInterface(device_interface).dontExpectReply();
  }

 private:
  void look() {
    try {
      take_next_step(read_bluez_objects(*bus_));
    } catch (const sdbus::Error& error) {
      wait(explain_bluez_error(error));
    }
    next_look_ = steady_clock::now() + retry_interval;
  }

  void take_next_step(const BluezObjects& objects) {
    if (objects.adapter.empty()) return wait("no Bluetooth adapter is switched on");
    const std::vector<BluezObjects::Device> sensors = candidates(objects);
    if (sensors.size() > 1) return wait("several sensors match: name one by its address");
    if (sensors.empty()) {
      discover(objects);
      return wait("searching; a strap wakes when it is worn, and a machine when it is used");
    }
    const BluezObjects::Device& sensor = sensors[0];
    if (sensor.address != address_) connected_ = false;
    device_ = sensor.path;
    characteristics_ = sensor.characteristics;
    address_ = sensor.address;
    name_ = sensor.name;
    if (const std::string adapter = std::exchange(searching_on_, {}); !adapter.empty()) {
      call(adapter, adapter_interface, "StopDiscovery");
    }
    if (!sensor.connected) return connect(sensor);
    if (!sensor.resolved) return wait("reading its services");
    if (characteristics_.empty())
      return wait("it has no service for heart rate, cycling, running or a fitness machine");
    if (!starting_) start_notifying(characteristics_.begin()->first);
  }

  /// Of several that match a name, the one followed so far comes first, and then those that are connected.
  std::vector<BluezObjects::Device> candidates(const BluezObjects& objects) const {
    const std::string key = lower_case(wanted_);
    std::vector<BluezObjects::Device> sensors = objects.devices;
    std::erase_if(sensors, [&](const BluezObjects::Device& device) {
      return lower_case(device.address) != key &&
             !(device.is_sensor && lower_case(device.name).find(key) != std::string::npos);
    });
    const auto prefer = [&](auto is_better) {
      if (std::ranges::any_of(sensors, is_better)) std::erase_if(sensors, std::not_fn(is_better));
    };
    prefer([&](const BluezObjects::Device& device) { return device.address == followed_; });
    prefer([](const BluezObjects::Device& device) { return device.connected; });
    return sensors;
  }

  void discover(const BluezObjects& objects) {
    if (objects.discovering && searching_on_ == objects.adapter) return;
    const std::map<std::string, sdbus::Variant> filter{{"Transport", sdbus::Variant(std::string("le"))},
                                                       {"UUIDs", sdbus::Variant(sensor_services())}};
    bluez_proxy(*bus_, objects.adapter)
        ->callMethod("SetDiscoveryFilter")
        .onInterface(adapter_interface)
        .withArguments(filter);
    call(objects.adapter, adapter_interface, "StartDiscovery");
    searching_on_ = objects.adapter;
  }

  /// BlueZ answers only when the sensor does, which may take most of a minute.
  void connect(const BluezObjects::Device& sensor) {
    wait("connecting" + refusal_);
    if (connecting_) return;
    connector_ = bluez_proxy(*bus_, sensor.path);
    connector_->callMethodAsync("Connect")
        .onInterface(device_interface)
        .withTimeout(radio_timeout)
        .uponReplyInvoke([this](sdbus_versions::Outcome error) {
          connecting_ = false;
          refusal_ = error ? "; last time: " + explain_bluez_error(*error) : "";
          if (!error) next_look_ = {};
        });
    connecting_ = true;
  }

  /// One characteristic after another. This too is answered only when the sensor has. Asking again does no
  /// harm, while the Notifying property can outlive a connection. One that refuses spoils only itself.
  void start_notifying(const std::string& path, bool any_started = false) {
    proxy_of(path)
        .callMethodAsync("StartNotify")
        .onInterface(characteristic_interface)
        .withTimeout(radio_timeout)
        .uponReplyInvoke([this, path, any_started](sdbus_versions::Outcome error) {
          starting_ = false;
          const bool started = any_started || !error || error->getName() == in_progress;
          if (const auto next = characteristics_.upper_bound(path); next != characteristics_.end()) {
            next_to_start_ = {next->first, started};
          } else {
            started ? report_connected() : wait(explain_bluez_error(*error));
          }
        });
    starting_ = true;
  }

  /// Asks for a Polar strap's ECG or acceleration, again and again for as long as it does not come.
  void start_a_stream() {
    const auto control = std::ranges::find(characteristics_, Characteristic::polar_control,
                                           [](const auto& entry) { return entry.second; });
    for (const Kind kind : PolarStreams::kinds) {
      if (control == characteristics_.end() || steady_clock::now() < next_request_[kind] ||
          !listener_.wants(kind))
        continue;
      next_request_[kind] = steady_clock::now() + stream_patience;
      proxy_of(control->first)
          .callMethodAsync("WriteValue")
          .onInterface(characteristic_interface)
          .withTimeout(radio_timeout)
          .withArguments(PolarStreams::start_command(kind), std::map<std::string, sdbus::Variant>{})
          .uponReplyInvoke([this](sdbus_versions::Outcome error) {
            starting_ = false;
            if (connected_)
              report_connected(error ? "; it refuses ECG and acceleration: " + explain_bluez_error(*error)
                                     : "");
          });
      starting_ = true;
      return;
    }
  }

  /// It must outlive the call that is made on it.
  sdbus::IProxy& proxy_of(const std::string& path) { return *(caller_ = bluez_proxy(*bus_, path)); }

  void report_connected(const std::optional<std::string>& trouble = std::nullopt) {
    const bool has_news = trouble && std::exchange(trouble_, *trouble) != *trouble;
    if (std::exchange(connected_, true) && !has_news) return;
    refusal_.clear();
    followed_ = address_;
    listener_.state(true,
                    fmt::format("connected to {} ({}){}", printable(name_), printable(address_), trouble_));
  }

  void properties_changed(sdbus::Message& signal) {
    const std::string path = signal.getPath();
    const auto source = characteristics_.find(path);
    const bool is_characteristic = source != characteristics_.end();
    if (path != device_ && !is_characteristic) return;
    try {
      std::string interface;
      std::map<std::string, sdbus::Variant> changed;
      signal >> interface >> changed;
      if (is_characteristic && changed.contains("Value")) {
        report_connected();
        const auto value = changed["Value"].get<std::vector<std::uint8_t>>();
        const auto stream =
            source->second == Characteristic::polar_data ? PolarStreams::kind_of(value) : std::nullopt;
        if (stream) next_request_[*stream] = steady_clock::now() + stream_patience;
        listener_.notified(source->second, value);
        next_look_ = steady_clock::now() + usual_silence;
      } else if (changed.contains("Connected") || changed.contains("ServicesResolved")) {
        next_look_ = {};
      }
    } catch (const sdbus::Error&) {
      listener_.notified(Characteristic::heart_rate,
                         {});  // counted as bad; nothing may be thrown through sd-bus
    }
  }

  void wait(std::string_view reason) {
    connected_ = false;
    listener_.state(false, fmt::format("waiting for {}: {}", printable(wanted_), reason));
  }

  void call(const std::string& path, const char* interface, const char* method) {
    try {
      bluez_proxy(*bus_, path)->callMethod(method).onInterface(interface).storeResultsTo();
    } catch (const sdbus::Error& error) {
      if (error.getName() != in_progress) throw;
    }
  }

  const std::string& wanted_;
  const SensorListener& listener_;
  std::unique_ptr<sdbus::IConnection> bus_;
  sdbus::Slot changes_;
  std::unique_ptr<sdbus::IProxy> connector_;  // the device that we asked to connect
  std::unique_ptr<sdbus::IProxy> caller_;
  bool connecting_ = false, starting_ = false;  // a call awaits its answer
  bool connected_ = false;                      // as last reported
  std::string refusal_, trouble_;
  std::string searching_on_, device_;  // object paths
  std::map<std::string, Characteristic> characteristics_;
  std::optional<std::pair<std::string, bool>> next_to_start_;  // and whether any before it has started
  std::map<Kind, steady_clock::time_point> next_request_;
  std::string address_, name_;  // of `device_`
  std::string followed_;        // an address
  steady_clock::time_point next_look_;
};

}  // namespace

void follow_sensor(const std::stop_token& stop, const std::string& wanted, const SensorListener& listener) {
  while (!stop.stop_requested()) {
    try {
      SensorSession(wanted, listener).run(stop);
    } catch (const sdbus::Error& error) {
      listener.state(false, fmt::format("waiting for {}: {}", printable(wanted), explain_bluez_error(error)));
    }
    for (auto waited = 0ms; waited < retry_interval && !stop.stop_requested(); waited += stop_check) {
      std::this_thread::sleep_for(stop_check);
    }
  }
}

}  // namespace tarrean
