#include "tests/limits/capped.h"

namespace tarrean {
namespace {

TEST_CASE("the size of a score") {
  const Capped notes({"notes"});
  notes.refuses_size("a.mid", (64 << 20) + 1, "limit of 64 MiB");
  notes.refuses("a.xml", repeated("<a/>", 4'000'001), "limit of 4000000 XML tags");
  notes.refuses("a.xml", repeated("<a>", 1'000'000) + repeated("</a>", 1'000'000), "not a MusicXML score");
}

TEST_CASE("what a score unfolds to") {
  const Capped notes({"notes"}, 1024);
  const char* const cause = "limit of 2000000 notes";
  notes.refuses("a.abc", "K:C\n" + repeated("C/", 2'000'001), cause);
  notes.refuses("a.abc", repeated("X:\nK:C\n", 250'001), cause);
  notes.refuses("a.abc", repeated("X:\nK:Q\n", 20'001), cause);
  notes.refuses("a.abc", "P:" + repeated("(", 100'000) + "A" + repeated(")9", 100'000) + "\nK:C\nP:A\nC",
                cause);
  notes.refuses("a.krn", "**kern\n*>[" + repeated("A,", 2000) + "A]\n*>A\n" + repeated("64c\n", 2000) + "*-",
                cause);
}

TEST_CASE("the lengths and parts of a piece") {
  const Capped notes({"notes"});
  CHECK(notes.takes("a.abc", "L:1/4\nK:C\nC1000000").ends_with("1,0,1000000,60,1\n"));
  notes.refuses("a.abc", "L:1/4\nK:C\nC1000000|C", "outside 0 to 1000000");
  notes.refuses("a.krn", "**kern\n400001c\n*-", "too short");
  notes.refuses("a.abc", "M:1025/4\nK:C\nC", "from 1 to 1024");
  CHECK(notes.takes("a.abc", "K:C\n" + numbered("V:{}\nC\n", 1024)).ends_with(",1024\n"));
  notes.refuses("a.abc", "K:C\n" + numbered("V:{}\nC\n", 1025), "limit of 1024 parts");
  notes.refuses("a.krn", "**kern" + repeated("\t**kern", 1024), "limit of 1024 parts");
}

}  // namespace
}  // namespace tarrean
