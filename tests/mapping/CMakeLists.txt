tarrean_suite(mapping)
