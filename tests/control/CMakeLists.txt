tarrean_suite(runtime)
add_dependencies(test-control tarrean)
