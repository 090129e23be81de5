tarrean_suite(runtime)
add_dependencies(test-limits tarrean)
