#include "model/score/musicxml/document.h"

#include <zip.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include "base/text.h"
#include "model/score/limits.h"

namespace tarrean {
namespace {

using Archive = std::unique_ptr<zip_t, void (*)(zip_t*)>;

pugi::xml_document parse_xml(std::string_view bytes) {
  // Each takes 4 bytes or more in the file, and up to 64 in memory.
  constexpr std::ptrdiff_t most_nodes = 4'000'000;
  if (std::ssize(bytes) > 4 * most_nodes &&
      std::ranges::count_if(bytes, [](char c) { return c == '<' || c == '='; }) > most_nodes) {
    throw UserError("more than the limit of {} XML tags and attributes; split it", most_nodes);
  }
  pugi::xml_document document;
  // Embedding text in its element saves a node for each number.
  const auto result = document.load_buffer(
      bytes.data(), bytes.size(), pugi::parse_escapes | pugi::parse_cdata | pugi::parse_embed_pcdata);
  if (result) return document;
  const auto line = 1 + std::ranges::count(bytes.substr(0, std::size_t(result.offset)), '\n');
  throw UserError("line {}: broken XML ({}); export the file again", line, result.description());
}

Archive open_archive(std::string_view bytes) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  Archive archive(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (archive) return archive;
  zip_source_free(source);
  throw UserError("the zip archive is damaged or cut short; copy or export the file again");
}

std::string unzip(const Archive& archive, const char* name) {
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(archive.get(), name, 0), zip_fclose);
  zip_stat_t stat;
  if (!file || zip_stat(archive.get(), name, 0, &stat) != 0) {
    throw UserError("cannot unzip \"{}\": {}", name, zip_strerror(archive.get()));
  }
  if (stat.size > most_score_bytes) {
    throw UserError("\"{}\" unzips to more than the limit of {} MiB", name, most_score_bytes >> 20);
  }
  // Reading on to the end has the checksum compared, and shows a size that was understated.
  std::string bytes(stat.size, '\0');
  char more = 0;
  if (zip_fread(file.get(), bytes.data(), stat.size) != zip_int64_t(stat.size) ||
      zip_fread(file.get(), &more, 1) != 0) {
    throw UserError("\"{}\" in the zip archive is damaged; copy or export the file again", name);
  }
  return bytes;
}

}  // namespace

pugi::xml_document load_musicxml(std::string_view bytes) {
  if (!bytes.starts_with("PK")) return parse_xml(bytes);
  const Archive archive = open_archive(bytes);
  const pugi::xml_document container = parse_xml(unzip(archive, "META-INF/container.xml"));
  const pugi::xml_node root_file = container.first_element_by_path("container/rootfiles/rootfile");
  return parse_xml(unzip(archive, root_file.attribute("full-path").value()));
}

double number_in(std::string_view text, double otherwise) {
  text = trimmed(text);
  if (text.empty()) return otherwise;
  const auto number = parse_number(text);
  if (!number || !std::isfinite(*number)) throw UserError("\"{:.40}\" should be a number", text);
  return *number;
}

}  // namespace tarrean
