tarrean_sources(sources .)
add_library(mapping STATIC ${sources})
# Of sensors/ it needs only the types in sensors/signal.h.
target_link_libraries(mapping PUBLIC base)
