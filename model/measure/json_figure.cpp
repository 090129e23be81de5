#include "model/measure/json_figure.h"

#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>

namespace tarrean {

std::string json_figure(std::string_view name, double value) {
  return serialize(boost::json::object{{name, value}});
}

}  // namespace tarrean
