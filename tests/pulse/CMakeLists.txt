tarrean_suite(runtime)
