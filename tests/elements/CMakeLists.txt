if(TARREAN_TRAINER)
  tarrean_suite(training)
endif()
