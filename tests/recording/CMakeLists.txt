tarrean_suite(sensors)
