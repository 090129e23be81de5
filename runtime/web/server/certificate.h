#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "runtime/web/server/endpoint.h"

namespace boost::asio::ssl {
class context;
}

namespace tarrean {

/// A certificate and its key, as their files last held a good pair.
class Certificate {
 public:
  /// Throws UserError, naming the file and the cure.
  explicit Certificate(CertificateFiles files);

  /// Takes the files' contents if they have changed. While they are no good pair, the one before stays.
  void renew();

  /// A connection that is made from it may outlive it.
  boost::asio::ssl::context& context() const { return *context_; }
  /// The host names and addresses that it is valid for, but for wildcards.
  const std::vector<std::string>& names() const { return names_; }
  /// Why it was not renewed, or that it soon must be. Empty when all is well.
  std::string trouble(std::chrono::system_clock::time_point now) const;

 private:
  void load();

  CertificateFiles files_;
  std::string contents_;  // of both files, when they were last good
  std::shared_ptr<boost::asio::ssl::context> context_;
  std::vector<std::string> names_;
  std::chrono::system_clock::time_point valid_from_, valid_until_;
  std::string refusal_;
};

}  // namespace tarrean
