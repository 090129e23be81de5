#pragma once

#include <fmt/core.h>

#include "tools/rigs/child_process.h"
#include "tools/rigs/loopback_browser.h"

namespace tarrean {

/// Makes `file`: a key, and a certificate for loopback that is signed with it. It needs `openssl`.
inline std::filesystem::path make_certificate(const std::filesystem::path& file,
                                              const std::string& names = "DNS:localhost,IP:127.0.0.1") {
  ChildProcess openssl({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                        "-nodes", "-days", "30", "-subj", "/CN=" + file.stem().string(), "-addext",
                        "subjectAltName=" + names, "-keyout", file, "-out", file});
  if (openssl.finish() != 0) throw std::runtime_error("openssl made no certificate: " + openssl.output());
  return file;
}

/// What follows `start` in a JSON text, up to the next quotation mark. Empty if `start` is not there.
inline std::string text_after(std::string_view start, const std::string& json) {
  const std::size_t at = json.find(start);
  if (at == json.npos) return "";
  return json.substr(at + start.size(), json.find('"', at + start.size()) - at - start.size());
}

/// Does what the join page does with a link's code.
struct LoopbackPhone {
  LoopbackPhone(int port, std::string_view code, const std::filesystem::path& trusted = {})
      : pass(text_after(
            R"("pass":")",
            LoopbackBrowser(port, LoopbackBrowser::get(fmt::format("/join/enter?code={}", code)), trusted)
                .body())),
        socket(port, LoopbackBrowser::upgrade("/join/readings?pass=" + pass), trusted),
        is_in(socket.head().starts_with("HTTP/1.1 101")) {}

  const std::string pass;
  LoopbackBrowser socket;
  const bool is_in;
};

}  // namespace tarrean
