#pragma once

#include <pugixml.hpp>
#include <string_view>

namespace tarrean {

/// The score in a MusicXML file, taken out of its zip archive if it is in one.
pugi::xml_document load_musicxml(std::string_view bytes);

/// The number in an element or attribute, or `otherwise` where it is absent or empty.
double number_in(std::string_view text, double otherwise = 0);

}  // namespace tarrean
