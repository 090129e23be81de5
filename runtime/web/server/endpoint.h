#pragma once

#include <filesystem>
#include <string>

namespace tarrean {

/// A numeric address and a port.
struct Endpoint {
  std::string host = "127.0.0.1";
  int port = 8484;  // 0: any that is free
};

/// Both in PEM. They may be one file.
struct CertificateFiles {
  std::filesystem::path certificate;  // with its chain
  std::filesystem::path key;
};

}  // namespace tarrean
