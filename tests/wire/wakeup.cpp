#include "sensors/live/wakeup.h"

#include <doctest/doctest.h>

#include <boost/asio/io_context.hpp>
#include <numeric>
#include <optional>
#include <thread>

using namespace tarrean;

TEST_CASE("tasks from another thread run in order, past one that throws, and not once their queue is gone") {
  boost::asio::io_context io(1);
  std::optional<TaskQueue> queue(io);
  std::vector<int> ran, expected(1000);
  std::iota(expected.begin(), expected.end(), 0);
  const auto post = queue->poster();
  post([] { throw std::runtime_error("one task fails"); });
  const std::jthread other([&] {
    for (const int number : expected) post([&ran, number] { ran.push_back(number); });
  });
  CHECK_THROWS(io.run());
  while (ran.size() < expected.size()) io.run_one();
  CHECK(ran == expected);

  queue.reset();
  post([&] { ran.clear(); });
  io.run();
  CHECK(ran == expected);
}
