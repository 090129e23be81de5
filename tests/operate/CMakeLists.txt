tarrean_suite(runtime)
add_dependencies(test-operate tarrean)
