tarrean_suite(runtime)
add_dependencies(test-sound tarrean)
