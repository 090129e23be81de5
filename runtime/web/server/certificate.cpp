#include "runtime/web/server/certificate.h"

#include <arpa/inet.h>
#include <fmt/chrono.h>
#include <openssl/x509v3.h>

#include <boost/asio/ssl/context.hpp>

#include "base/platform/files.h"
#include "base/text.h"
#include "base/user_error.h"

namespace tarrean {
namespace {

namespace ssl = boost::asio::ssl;

constexpr std::size_t largest_pem = 1 << 20;

std::chrono::system_clock::time_point time_of(const ASN1_TIME* time) {
  constexpr std::time_t latest = 1LL << 33;  // the year 2242; a clock of nanoseconds ends soon after
  std::tm parts{};
  ASN1_TIME_to_tm(time, &parts);
  return std::chrono::system_clock::from_time_t(std::clamp<std::time_t>(timegm(&parts), 0, latest));
}

std::vector<std::string> names_in(const X509* certificate) {
  const std::unique_ptr<GENERAL_NAMES, decltype(&GENERAL_NAMES_free)> list(
      static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  std::vector<std::string> names;
  for (int index = 0; index < sk_GENERAL_NAME_num(list.get()); ++index) {
    int type = 0;
    const auto* value =
        static_cast<ASN1_STRING*>(GENERAL_NAME_get0_value(sk_GENERAL_NAME_value(list.get(), index), &type));
    if (type != GEN_DNS && type != GEN_IPADD) continue;
    const std::string_view bytes(reinterpret_cast<const char*>(ASN1_STRING_get0_data(value)),
                                 ASN1_STRING_length(value));
    if (type == GEN_DNS && !bytes.starts_with('*')) names.push_back(lower_case(bytes));
    if (type == GEN_IPADD && (bytes.size() == 4 || bytes.size() == 16)) {
      std::array<char, INET6_ADDRSTRLEN> text{};
      names.emplace_back(
          inet_ntop(bytes.size() == 4 ? AF_INET : AF_INET6, bytes.data(), text.data(), text.size()));
    }
  }
  return names;
}

}  // namespace

Certificate::Certificate(CertificateFiles files) : files_(std::move(files)) { load(); }

void Certificate::load() {
  const std::string chain = read_file(files_.certificate, largest_pem),
                    key = read_file(files_.key, largest_pem);
  if (context_ && chain + key == contents_) return;
  const auto context = std::make_shared<ssl::context>(ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  // Or OpenSSL would wait for a passphrase on the terminal.
  context->set_password_callback([](std::size_t, ssl::context::password_purpose) { return std::string(); });
  boost::system::error_code error;
  if (context->use_private_key(boost::asio::buffer(key), ssl::context::pem, error)) {
    throw UserError("{}: {}", files_.key.string(),
                    key.find("ENCRYPTED") != key.npos
                        ? "the key has a passphrase: remove it with `openssl pkey -in OLD -out NEW`"
                        : "it holds no private key: expected PEM, with a line such as BEGIN PRIVATE KEY");
  }
  if (context->use_certificate_chain(boost::asio::buffer(chain), error)) {
    throw UserError("{}: it holds no usable certificate ({}): expected PEM, with a line BEGIN CERTIFICATE",
                    files_.certificate.string(), error.message());
  }
  if (SSL_CTX_check_private_key(context->native_handle()) != 1) {
    ERR_clear_error();
    throw UserError("{} is not the key of the first certificate in {}: name the two that were made together",
                    files_.key.string(), files_.certificate.string());
  }
  const X509* certificate = SSL_CTX_get0_certificate(context->native_handle());
  names_ = names_in(certificate);
  valid_from_ = time_of(X509_get0_notBefore(certificate));
  valid_until_ = time_of(X509_get0_notAfter(certificate));
  context_ = context;
  contents_ = chain + key;
}

void Certificate::renew() try {
  load();
  refusal_.clear();
} catch (const UserError& error) {
  refusal_ = fmt::format("{}; the one from before is still served", error.what());
}

std::string Certificate::trouble(std::chrono::system_clock::time_point now) const {
  // A renewal that works comes well before the last tenth of a certificate's life.
  if (!refusal_.empty() || now < valid_until_ - (valid_until_ - valid_from_) / 10) return refusal_;
  return fmt::format("{} {} on {:%Y-%m-%d}; put a renewed one in its place", files_.certificate.string(),
                     now < valid_until_ ? "expires" : "expired",
                     fmt::gmtime(std::chrono::system_clock::to_time_t(valid_until_)));
}

}  // namespace tarrean
