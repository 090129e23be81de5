tarrean_suite(runtime)
add_dependencies(test-daemon tarrean)
