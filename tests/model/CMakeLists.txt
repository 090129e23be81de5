tarrean_suite(model)
