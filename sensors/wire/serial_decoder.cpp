#include "sensors/wire/serial_decoder.h"

#include "base/text.h"
#include "sensors/wire/text_line.h"

namespace tarrean {

std::vector<Message> SerialDecoder::decode(std::string_view bytes) {
  std::vector<Message> messages;
  for (const char byte : bytes) {
    if (byte == '\n' || byte == '\r') {
      if (line_.size() <= longest_line) {
        if (auto message = decode_line(trimmed(line_))) messages.push_back(std::move(*message));
      }
      line_.clear();
      torn_ = false;
    } else if (line_.size() <= longest_line) {
      line_ += byte;
      // Said at once, for with the wrong bit rate the line may never end.
      if (line_.size() > longest_line) {
        messages.push_back({.remark = line_, .fault = "a line longer than 1024 bytes: is `baud` right?"});
      }
    }
  }
  return messages;
}

void SerialDecoder::restart(bool mid_line) {
  line_.clear();
  torn_ = mid_line;
  frames_.restart();
  headers_.clear();
}

std::optional<Message> SerialDecoder::decode_line(std::string_view line) {
  if (line.empty()) return std::nullopt;
  if (frames_.claims(line)) return frames_.decode(line);
  Message message = decode_text_line(line);
  if (message.fault.empty() && message.fields.empty()) {
    remember_header(line);
  } else if (torn_) {
    return std::nullopt;
  } else if (message.bare) {
    apply_header(message);
  }
  return message;
}

void SerialDecoder::remember_header(std::string_view line) {
  constexpr std::size_t widest = 32;
  // Labels may hold spaces where something else separates them.
  const bool spaced = line.find_first_of(",;\t") == std::string_view::npos;
  std::vector<std::string> labels;
  for (const std::string_view piece : split_at(line, spaced ? line_separators : line_separators.substr(1))) {
    if (!trimmed(piece).empty()) labels.emplace_back(trimmed(piece));
  }
  if (labels.size() < 2 || labels.size() > widest) return;
  if (Header& header = headers_[labels.size()]; !header.in_use) header.labels = std::move(labels);
}

void SerialDecoder::apply_header(Message& message) {
  const auto found = headers_.find(message.fields.size());
  if (found == headers_.end()) return;
  Header& header = found->second;
  header.in_use = true;
  for (std::size_t i = 0; i < header.labels.size(); ++i) message.fields[i].label = header.labels[i];
}

}  // namespace tarrean
