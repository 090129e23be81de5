tarrean_suite(runtime)
add_dependencies(test-stage tarrean)
