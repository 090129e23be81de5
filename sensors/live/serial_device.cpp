#include "sensors/live/serial_device.h"

// The kernel's own terminal interface, which takes any bit rate. It cannot share a file with <termios.h>.
#include <asm/termbits.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <libserialport.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <system_error>

#include "base/text.h"
#include "sensors/live/live_inputs.h"
#include "sensors/wire/safe_text.h"

namespace tarrean {
namespace {

std::string text_or_empty(const char* text) { return text ? text : ""; }

SerialPortInfo describe(const sp_port* port) {
  SerialPortInfo info{sp_get_port_name(port), text_or_empty(sp_get_port_description(port))};
  int vendor = 0;
  int product = 0;
  if (sp_get_port_usb_vid_pid(port, &vendor, &product) != SP_OK) return info;
  info.description = trimmed(text_or_empty(sp_get_port_usb_manufacturer(port)) + " " + info.description);
  info.identity = fmt::format("usb:{:04x}:{:04x}", vendor, product);
  if (const char* serial = sp_get_port_usb_serial(port)) info.identity += fmt::format(":{}", serial);
  return info;
}

std::vector<SerialPortInfo> present_ports() {
  std::vector<SerialPortInfo> all;
  sp_port** ports = nullptr;
  if (sp_list_ports(&ports) != SP_OK) return all;
  for (sp_port** port = ports; *port; ++port) all.push_back(describe(*port));
  sp_free_port_list(ports);
  return all;
}

/// Eight bits, no parity, no flow control, and nothing echoed or translated.
bool make_raw(int descriptor, int baud) {
  termios2 mode{};
  if (ioctl(descriptor, TCGETS2, &mode) != 0) return false;
  mode.c_iflag = IGNBRK;
  mode.c_oflag = 0;
  mode.c_lflag = 0;
  mode.c_cflag = CS8 | CREAD | CLOCAL | HUPCL | BOTHER;
  mode.c_ispeed = mode.c_ospeed = baud;
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  return ioctl(descriptor, TCSETS2, &mode) == 0;
}

std::string explain(int code) {
  if (code == EACCES) return "no permission: add this user to the group dialout";
  if (code == EWOULDBLOCK || code == EBUSY)
    return "another program has it, or another input under another name";
  if (code == ENOTTY) return "it is not a serial port";
  return std::generic_category().message(code);
}

OpenedPort open_path(const std::string& path, int baud) {
  const int descriptor = open(path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0 && make_raw(descriptor, baud)) {
    return {descriptor, path};
  }
  const int code = errno;
  if (descriptor >= 0) close(descriptor);
  return {.text = explain(code)};
}

/// The name that udev gives to the socket which `path` is plugged into, or else `path`.
std::string by_socket(const std::string& path) {
  std::error_code error;
  for (const auto& link : std::filesystem::directory_iterator("/dev/serial/by-path", error)) {
    if (std::filesystem::canonical(link, error) == path) return link.path();
  }
  return path;
}

}  // namespace

std::vector<SerialPortInfo> matching_ports(std::string_view wanted, std::span<const SerialPortInfo> ports) {
  const std::string key = lower_case(wanted);
  const bool by_identity = key == "usb" || key.starts_with("usb:");
  std::vector<SerialPortInfo> matches;
  for (const SerialPortInfo& port : ports) {
    const bool match = by_identity ? lower_case(port.identity + ":").starts_with(key + ":")
                                   : lower_case(port.description).find(key) != std::string::npos ||
                                         lower_case(port.path).ends_with("/" + key);
    if (match) matches.push_back(port);
  }
  return matches;
}

std::string selector_of(const SerialPortInfo& port, std::span<const SerialPortInfo> ports) {
  const bool unique = !port.identity.empty() && is_plain_text(port.identity) &&
                      matching_ports(port.identity, ports).size() == 1;
  return unique ? port.identity : by_socket(port.path);
}

OpenedPort open_serial_port(const DevicePlan& device) {
  std::error_code error;
  if (device.name.find('/') != std::string::npos || std::filesystem::is_character_file(device.path, error)) {
    return open_path(device.path, device.baud);
  }
  const auto matches = matching_ports(device.name, present_ports());
  if (matches.size() == 1) return open_path(matches[0].path, device.baud);
  return {.text = matches.empty() ? "no such board is plugged in"
                                  : "several boards match: `tarrean devices` shows how to name one"};
}

DeviceListing list_serial_devices() {
  DeviceListing listing;
  const auto ports = present_ports();
  for (const SerialPortInfo& port : ports) {
    listing.devices.push_back(
        {printable(port.path + " " + port.description), "serial = " + quoted_text(selector_of(port, ports))});
  }
  return listing;
}

}  // namespace tarrean
