tarrean_suite(tools)
add_dependencies(test-visits tarrean)
