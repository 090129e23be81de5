#include "model/compose/figuration.h"

namespace tarrean {
namespace {

using Figurations = std::array<Figuration, 5>;

constexpr Figurations simple_strummed{{{{"B---", "----"}, {"D---", "----"}},
                                       {{"B---", "----"}, {"C---", "----"}},
                                       {{"B---", "----"}, {"D---", "C---"}},
                                       {{"B---", "B---"}, {"..C-", "..C-"}},
                                       {{"B---", "B-B-"}, {"C-C-", "C-C-"}}}};
constexpr Figurations simple_broken{{{{"B---", "----"}, {"2---", "3---"}},
                                     {{"B---", "----"}, {"D---", "1---"}},
                                     {{"B---", "----"}, {"1-2-", "3-2-"}},
                                     {{"B---", "B---"}, {".123", ".232"}},
                                     {{"B---", "B-B-"}, {"C123", "C123"}}}};
constexpr Figurations compound_strummed{{{{"B-----", "------"}, {"2-----", "3-----"}},
                                         {{"B-----", "------"}, {"D-----", "C-----"}},
                                         {{"B-----", "B-----"}, {"....C-", "....C-"}},
                                         {{"B-----", "B-----"}, {"..D-C-", "..D-C-"}},
                                         {{"B---B-", "B---B-"}, {"C-C-C-", "C-C-C-"}}}};
constexpr Figurations compound_broken{{{{"B-----", "------"}, {"2-----", "3-----"}},
                                       {{"B-----", "------"}, {"2---3-", "1---3-"}},
                                       {{"B-----", "B-----"}, {"1-2-3-", "1-2-3-"}},
                                       {{"B-----", "B-----"}, {".12321", ".12321"}},
                                       {{"B---B-", "B---B-"}, {"C12321", "C12321"}}}};

}  // namespace

const Figuration& figuration_for(bool compound, bool broken, int energy_tenths) {
  constexpr std::array tiers{0, 0, 1, 1, 2, 2, 2, 3, 3, 4, 4};
  const Figurations& family =
      compound ? (broken ? compound_broken : compound_strummed) : (broken ? simple_broken : simple_strummed);
  return family[tiers[energy_tenths]];
}

}  // namespace tarrean
