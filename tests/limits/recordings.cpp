#include "tests/limits/capped.h"

namespace tarrean {
namespace {

TEST_CASE("the size and shape of a recording") {
  const Capped analyze({"analyze", "value"});
  analyze.refuses_size("a.csv", (1 << 30) + 1, "limit of 1024 MiB");
  analyze.refuses("a.csv", "t,value\n0," + repeated("1", 65'536), "limit of 65536 bytes");
  analyze.takes("a.csv", "t,value" + repeated(",a", 998) + "\n0,1" + repeated(",1", 998));
  analyze.refuses("a.csv", "t,value" + repeated(",a", 999) + "\n0,1" + repeated(",1", 999),
                  "more than 1000 columns");
}

TEST_CASE("the span and rate of a recording") {
  const Capped analyze({"analyze", "ecg"});
  analyze.takes("a.csv", "t,ecg\n0,1\n0.01,2\n0.02,1\n315000000,2\n");
  analyze.refuses("a.csv", "t,ecg\n0,1\n0.01,2\n0.02,1\n316000000,2\n", "limit of 10 years");
  Capped({"analyze", "ecg", "--rate", "100001"}).refuses("a.csv", "1\n2\n", "0.001 to 100000");
}

TEST_CASE("the samples of a recording") {
  Capped({"analyze", "ecg", "--rate", "1000"})
      .refuses("a.csv", repeated("1\n", 30'000'001), "limit of 30000000 samples");
}

}  // namespace
}  // namespace tarrean
