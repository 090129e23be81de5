tarrean_suite(tools)
add_dependencies(test-web tarrean)

# The browser app's own C++ is compiled here too, so that it is linted and held to the same warnings.
tarrean_sources(sources ${PROJECT_SOURCE_DIR}/runtime/browser/host)
add_library(browser_host OBJECT ${sources})
target_link_libraries(browser_host PRIVATE test_main)

# scripts/test installs what these need, and builds the app.
set(folder ${CMAKE_CURRENT_SOURCE_DIR}/browser)
file(GLOB page_tests CONFIGURE_DEPENDS browser/*.test.js)
file(GLOB app_tests CONFIGURE_DEPENDS browser/app*.test.js)
list(REMOVE_ITEM page_tests ${app_tests})
add_test(NAME page-types COMMAND npm run --silent types WORKING_DIRECTORY ${folder})
add_test(NAME app-types COMMAND npm exec --no -- tsc -p ${PROJECT_SOURCE_DIR}/runtime/browser/app WORKING_DIRECTORY ${folder})
add_test(NAME browser COMMAND node --test --test-concurrency=1 ${page_tests} WORKING_DIRECTORY ${folder})
add_test(NAME app COMMAND node --test --test-concurrency=1 ${app_tests} WORKING_DIRECTORY ${folder})
set_tests_properties(browser app PROPERTIES ENVIRONMENT TARREAN_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 600)
