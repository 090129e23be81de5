find_package(Boost 1.81 REQUIRED)
tarrean_suite(runtime Boost::headers)
