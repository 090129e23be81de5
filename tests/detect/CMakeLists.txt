tarrean_suite(sensors mapping)
