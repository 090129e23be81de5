#include <algorithm>

#include "tests/scores/reading.h"

namespace tarrean {
namespace {

/// Written on one line: ';' ends a line, and '/' after a space stands for a tab.
Score kern(std::string text) {
  std::ranges::replace(text, ';', '\n');
  for (auto at = text.find(" /"); at != std::string::npos; at = text.find(" /")) text.replace(at, 2, "\t");
  return only_score(text, "a.krn");
}

TEST_CASE("kern notes") {
  CHECK(notes_of(kern("**kern;4.c#L;8ccr;8qd;12BB-;3%2ee;0C E;*-")) ==
        "61@0+1.5 46@2+0.3333 76@2.333+2.667 48@5+8 52@5+8");
}

TEST_CASE("kern ties") {
  CHECK(notes_of(kern("**kern;[4c;=;4c_;4c];4c;*-")) == "60@0+3 60@3+1");
  CHECK(notes_of(kern("**kern;4c;4c];*-")) == "60@0+2");
  CHECK(notes_of(kern("**kern;4c;[8qc;4c];*-")) == "60@0+1 60@1+1");
  CHECK(notes_of(kern("**kern;[8c;[8e;2c] 2e];*-")) == "60@0+3 64@0.5+2.5");
}

TEST_CASE("kern spines split, join, swap and are added") {
  const Score score = kern("**kern /**kern;*^ /*;2C /4E /2c;. /4F /.;*v /*v /*;*x /*x;4d /4D;*- /*-");
  CHECK(notes_of(score) == "48@0+2 52@0+1 60@0+2 53@1+1 50@2+1 62@2+1");
  CHECK(each_note(score, &Score::Note::part) == "0 0 1 0 0 1");
  CHECK(notes_of(kern("**kern;2C;*+;* /**kern;. /8c;. /8d;4D /4e;*- /*-")) ==
        "48@0+2 60@1+0.5 62@1.5+0.5 50@2+1 64@2+1");
  CHECK(notes_of(kern("**kern;*+;* /**kern;. /8c;*- /*-")) == "60@0+0.5");
}

TEST_CASE("an empty kern column is a null token, and spare tabs are padding") {
  CHECK(notes_of(kern("**kern / /**kern;2C / /4c; /4d;*- /*-")) == "48@0+2 60@0+1 62@1+1");
}

TEST_CASE("kern repeats follow the list of sections, or else the barlines") {
  CHECK(pitches_of(kern("**kern;*>[A,A1,A,A2];*>norep[A,A2];*>A;4c;=;*>A1;4d;=:|!;*>A2;4e;*-")) ==
        "60 62 60 64");
  CHECK(pitches_of(kern("**kern;*>A;*>[A,B,A];4c;=;*>B;4d;*-")) == "60 62 60");
  CHECK(pitches_of(kern("**kern;*>[A,B];4c;=!|:;4d;=:|!;4e;*-")) == "60 62 62 64");
}

const std::string song =
    "!!!OTL: Morning\r\n**kern\t**dynam\t**kern\t**text\r\n*Icello\t*\t*I\"Voice\t*\r\n*M6/8\t*\t*M6/8\t*\r\n"
    "*MM90\t*\t*MM90\t*\r\n8C\tpp\t8c\tla\r\n=1\t=1\t=1\t=1\r\n4.D\tsf\t2.d\tla\r\n.\tf\t.\t.\r\n4.E\t.\t.\t."
    "\r\n"
    "==\t==\t==\t==\r\n*-\t*-\t*-\t*-\r\n";

TEST_CASE("kern bars, parts and marks") {
  const Score score = only_score(song, "a.krn");
  CHECK(score.title == "Morning");
  CHECK(bars_of(score) == "0.5:6/8 3:6/8");
  CHECK(tempos_of(score) == "90@0");
  CHECK(each_note(score, &Score::Note::velocity) == "32 0 32 0 96");
  CHECK(listed(score.parts, [](auto& p) { return fmt::format("{},{},{}", p.name, p.program, p.sung); }) ==
        ",42,false Voice,0,true");
  CHECK(parse_scores(song + song, "a.krn").size() == 2);
}

TEST_CASE("broken kern") {
  check_refused("**kern\t**kern\n4c\n*-\t*-", "a.krn", "a.krn: line 2: 1 columns where 2 spines");
  check_refused("**kern\n4c\n", "a.krn", "cut short");
  check_refused("4c\n", "a.krn", "line 1");
  check_refused("**text\nla\n*-", "a.krn", "no **kern spine");
  check_refused("**kern\n1%99999999c\n*-", "a.krn", "is outside 0 to");
  check_refused("**kern\n99999999c\n*-", "a.krn", "too short");
  check_survives_damage(song, "a.krn");
}

}  // namespace
}  // namespace tarrean
